// The encoders that can be built from a model's own weights, for models that are not published as ONNX. The table of
// tokens is most of a multilingual model, so it stays out of the graph, and only a text's rows are read from disk.

import { z } from "zod";

import { OnnxGraph } from "./onnx-graph";
import type { Safetensors, Weights } from "./safetensors";

export const MAX_TOKENS = 512;

const modernBert = z.object({
  model_type: z.literal("modernbert"),
  hidden_size: z.number(),
  num_hidden_layers: z.number(),
  num_attention_heads: z.number(),
  hidden_activation: z.enum(["gelu", "silu"]),
  norm_eps: z.number(),
  global_attn_every_n_layers: z.number(),
  local_attention: z.number(),
  global_rope_theta: z.number(),
  local_rope_theta: z.number(),
});

const bert = z.object({
  model_type: z.enum(["bert", "roberta", "xlm-roberta"]),
  num_hidden_layers: z.number(),
  num_attention_heads: z.number(),
  hidden_act: z.literal("gelu"),
  layer_norm_eps: z.number(),
  pad_token_id: z.number(),
  position_embedding_type: z.literal("absolute").optional(),
});

/** A config.json that `writeEncoder` supports. */
export const architecture = z.union([modernBert, bert]);
type Architecture = z.output<typeof architecture>;

export function tokenTableOf({ model_type: type }: Architecture): string {
  return `embeddings.${type === "modernbert" ? "tok" : "word"}_embeddings.weight`;
}

export function writeEncoder(file: string, config: Architecture, weights: Safetensors): void {
  const layers = new Layers(
    weights,
    config.model_type === "modernbert" ? config.norm_eps : config.layer_norm_eps,
  );
  layers.write(
    file,
    config.model_type === "modernbert" ? addModernBert(layers, config) : addBert(layers, config),
  );
}

class Layers extends OnnxGraph {
  constructor(
    readonly weights: Safetensors,
    private readonly epsilon: number,
  ) {
    super();
  }

  tensor(name: string): string {
    const { values, shape } = this.weights.read(name);
    return this.constant(values, shape);
  }

  norm(input: string, name: string): string {
    const bias = this.weights.has(`${name}.bias`) ? [this.tensor(`${name}.bias`)] : [];
    return this.op("LayerNormalization", [input, this.tensor(`${name}.weight`), ...bias], {
      epsilon: this.epsilon,
    });
  }

  /** Applies each of the named layers to `input`. One that packs several, one below the other, gives `parts` outputs. */
  linears(input: string, names: string[], parts = 1): string[] {
    const multiply = this.multiplier(input);
    const split = (name: string, part: number): Weights => {
      const { shape, values } = this.weights.read(name);
      const size = values.length / parts;
      return {
        shape: shape.with(0, shape[0]! / parts),
        values: values.subarray(part * size, (part + 1) * size),
      };
    };
    return names.flatMap((name) =>
      Array.from({ length: parts }, (_, part) => {
        const product = multiply(split(`${name}.weight`, part));
        if (!this.weights.has(`${name}.bias`)) return product;
        return this.op("Add", [product, this.constant(split(`${name}.bias`, part).values)]);
      }),
    );
  }

  /** Adds a layer's output to the residual stream. */
  addLinear(stream: string, input: string, name: string): string {
    return this.op("Add", [stream, ...this.linears(input, [name])]);
  }

  attention(inputs: string[], heads: number): string {
    return this.op("Attention", inputs, { q_num_heads: heads, kv_num_heads: heads });
  }
}

function addModernBert(graph: Layers, config: z.output<typeof modernBert>): string {
  const heads = config.num_attention_heads;
  const half = config.hidden_size / heads / 2;
  const rotation = (theta: number) =>
    [Math.cos, Math.sin].map((wave) => {
      const angle = (at: number) => Math.floor(at / half) * theta ** (-(at % half) / half);
      const table = Float32Array.from({ length: MAX_TOKENS * half }, (_, at) => wave(angle(at)));
      return graph.constant(table, [MAX_TOKENS, half]);
    });
  const [globalRotation, localRotation] = [
    rotation(config.global_rope_theta),
    rotation(config.local_rope_theta),
  ];
  const offsets = graph.op("Sub", [
    "position_ids",
    graph.op("Transpose", ["position_ids"], { perm: [1, 0] }),
  ]);
  const isNear = graph.op("LessOrEqual", [
    graph.op("Abs", [offsets]),
    graph.integer(config.local_attention / 2),
  ]);
  const activate = (input: string) =>
    config.hidden_activation === "gelu"
      ? graph.op("Gelu", [input])
      : graph.op("Mul", [input, graph.op("Sigmoid", [input])]);

  let stream = graph.norm("inputs_embeds", "embeddings.norm");
  for (let number = 0; number < config.num_hidden_layers; number++) {
    const [layer, isGlobal] = [`layers.${number}`, number % config.global_attn_every_n_layers === 0];
    const normed = number === 0 ? stream : graph.norm(stream, `${layer}.attn_norm`);
    const [query, key, value] = graph.linears(normed, [`${layer}.attn.Wqkv`], 3);
    const rotate = (input: string) =>
      graph.op("RotaryEmbedding", [input, ...(isGlobal ? globalRotation : localRotation), "position_ids"], {
        num_heads: heads,
      });
    const attended = graph.attention(
      [rotate(query!), rotate(key!), value!, ...(isGlobal ? [] : [isNear])],
      heads,
    );
    stream = graph.addLinear(stream, attended, `${layer}.attn.Wo`);
    const [input, gate] = graph.linears(graph.norm(stream, `${layer}.mlp_norm`), [`${layer}.mlp.Wi`], 2);
    stream = graph.addLinear(stream, graph.op("Mul", [activate(input!), gate!]), `${layer}.mlp.Wo`);
  }
  return graph.norm(stream, "final_norm");
}

function addBert(graph: Layers, config: z.output<typeof bert>): string {
  // RoBERTa counts positions from after its padding token.
  const first = config.model_type === "bert" ? 0 : config.pad_token_id + 1;
  const positions = graph.op("Gather", [
    graph.tensor("embeddings.position_embeddings.weight"),
    graph.op("Add", ["position_ids", graph.integer(first)]),
  ]);
  const type = graph.constant(graph.weights.read("embeddings.token_type_embeddings.weight", 0).values);

  let stream = graph.norm(graph.op("Sum", ["inputs_embeds", positions, type]), "embeddings.LayerNorm");
  for (let number = 0; number < config.num_hidden_layers; number++) {
    const layer = `encoder.layer.${number}`;
    const addOutput = (input: string, name: string) =>
      graph.norm(graph.addLinear(stream, input, `${name}.dense`), `${name}.LayerNorm`);
    const names = ["query", "key", "value"].map((name) => `${layer}.attention.self.${name}`);
    const attended = graph.attention(graph.linears(stream, names), config.num_attention_heads);
    stream = addOutput(attended, `${layer}.attention.output`);
    stream = addOutput(
      graph.op("Gelu", graph.linears(stream, [`${layer}.intermediate.dense`])),
      `${layer}.output`,
    );
  }
  return stream;
}
