/** A JSON answer that the server writes as it is. Turning text into a web stream and back takes longer than many an operation. */
export class JsonResponse extends Response {
  constructor(
    readonly written: string,
    headers: Record<string, string>,
  ) {
    super(null, { headers: { ...headers, "content-type": "application/json" } });
  }

  override get body(): Response["body"] {
    return new Response(this.written).body;
  }

  override async bytes(): Promise<Uint8Array<ArrayBuffer>> {
    return new TextEncoder().encode(this.written);
  }

  override async text(): Promise<string> {
    return this.written;
  }

  override async json(): Promise<unknown> {
    return JSON.parse(this.written);
  }
}
