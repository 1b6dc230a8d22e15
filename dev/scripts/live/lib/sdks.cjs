// Puts schemas to the check in a vendor's own client, offline: sdks.cjs openai|anthropic
//
// Each line of input is {"schema"}. Each line of output is {"refused": why}, {"rewrote": what} if
// the client would send something else in its place, or {"bodies": []}.

const { createInterface } = require("node:readline");
const { isDeepStrictEqual } = require("node:util");

const rewrites = {
  openai(schema) {
    const sent = require("openai/lib/transform").toStrictJsonSchema(schema);
    // It drops a null `default`, and writes an empty `required`. Neither changes a verdict.
    const idle = (key, value) => (key === "default" || (key === "required" && !value.length) ? undefined : value);
    const [before, after] = [schema, sent].map((it) => JSON.parse(JSON.stringify(it, idle)));
    return isDeepStrictEqual(before, after) ? undefined : JSON.stringify(sent);
  },
  anthropic(schema) {
    const sent = require("@anthropic-ai/sdk/lib/transform-json-schema").transformJSONSchema(schema);
    // It puts what it does not send into descriptions, and with that some of what the API documents.
    const told = JSON.stringify(sent).matchAll(/(?:"|\\n)\{([$\w-]+): |, ([$\w-]+): /g);
    const keywords = [...told].map((it) => it[1] ?? it[2]);
    return keywords.find((it) => !["pattern", "default", "definitions", "allOf"].includes(it));
  },
};

createInterface({ input: process.stdin }).on("line", (line) => {
  let answer;
  try {
    const rewrote = rewrites[process.argv[2]](JSON.parse(line).schema);
    answer = rewrote ? { rewrote } : { bodies: [] };
  } catch (error) {
    if (error.code === "MODULE_NOT_FOUND") throw error;
    answer = { refused: error.message };
  }
  console.log(JSON.stringify(answer));
});
