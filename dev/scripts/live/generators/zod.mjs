// Prints, as a list of tools, the JSON Schema that zod writes for each kind of field that it documents.
import { createRequire } from "node:module";

const { z } = createRequire(`${process.cwd()}/`)("zod");
const text = z.string();
const Tree = z.object({ get children() { return z.array(Tree); } });
const pet = (kind) => z.object({ kind: z.literal(kind), age: z.int() });
const plain = `string number boolean null any unknown json int int32 uint32 float32 float64 email uuid uuidv4 uuidv6 uuidv7
  guid url httpUrl hostname emoji base64 base64url hex jwt nanoid cuid cuid2 ulid xid ksuid ipv4 ipv6 mac cidrv4 cidrv6 e164 file`;
const kinds = {
  ...Object.fromEntries(plain.split(/\s+/).map((name) => [name, z[name]()])),
  ...Object.fromEntries(["date", "time", "datetime", "duration"].map((name) => [name, z.iso[name]()])),
  datetime_offset: z.iso.datetime({ offset: true }),
  datetime_local: z.iso.datetime({ local: true }),
  hash: z.hash("sha256"),
  hash_base64: z.hash("md5", { enc: "base64" }),
  length: text.min(1).max(9),
  regex: text.regex(/^[a-z]+$/),
  starts_with: text.startsWith("a"),
  ends_with: text.endsWith("z"),
  starts_and_ends: text.startsWith("a").endsWith("z"),
  includes: text.includes("m"),
  lowercase: text.lowercase(),
  uppercase: text.uppercase(),
  template: z.templateLiteral([z.number(), "px"]),
  bounds: z.number().gt(0).lte(9),
  cents: z.number().multipleOf(0.01),
  fives: z.int().multipleOf(5),
  literal: z.literal("a"),
  literals: z.literal(["a", 1, null]),
  enumeration: z.enum(["a", "b"]),
  optional: text.optional(),
  nullable: text.nullable(),
  nullable_enum: z.enum(["a", "b"]).nullable(),
  nullish: text.nullish(),
  defaulted: text.default("a"),
  readonly: text.readonly(),
  described: text.meta({ title: "A", description: "B", examples: ["c"], deprecated: true }),
  named: text.meta({ id: "Named" }),
  array: z.array(text).min(1),
  tuple: z.tuple([text, z.int()]),
  tuple_rest: z.tuple([text], z.int()),
  object: pet("cat"),
  empty_object: z.object({}),
  loose_object: z.looseObject({ a: text }),
  catchall: z.object({ a: text }).catchall(z.int()),
  record: z.record(text, z.int()),
  enum_record: z.record(z.enum(["a", "b"]), z.int()),
  partial_record: z.partialRecord(z.enum(["a", "b"]), z.int()),
  union: z.union([text, z.int()]),
  discriminated: z.discriminatedUnion("kind", [pet("cat"), pet("dog")]),
  intersection: z.intersection(z.looseObject({ a: text }), z.looseObject({ b: text })),
  recursive: Tree,
};
const target = process.argv[2];
const tool = ([name, field]) => ({ name, inputSchema: z.toJSONSchema(z.object({ field }), { target }) });
console.log(JSON.stringify(Object.entries(kinds).map(tool)));
