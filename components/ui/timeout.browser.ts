// `#timeout` in the browser, which can't interrupt a script and has no other users to block. See "imports" in package.json.

export const runWithTimeout = <Result>(work: () => Result): Result => work();
