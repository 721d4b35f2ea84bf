// Writes src/generated from the protos: `requests` to encode, `responses` to decode, and a table of
// the requests' fields for src/server/check.ts.
import {execFileSync} from 'node:child_process';
import {mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {createRequire} from 'node:module';
import {execPath} from 'node:process';

/**
 * The parts of a descriptor that are used here, as Protobuf's JSON has them.
 * @typedef {{name: string, jsonName: string, type: string, typeName?: string, label: string,
 *            oneofIndex?: number, proto3Optional?: boolean, options?: object}} Field
 * @typedef {{name: string, value: {name: string}[]}} Enum
 * @typedef {{name: string, field?: Field[], nestedType?: Message[], enumType?: Enum[],
 *            options?: {mapEntry?: boolean}}} Message
 * @typedef {{name: string, messageType?: Message[], enumType?: Enum[], dependency?: string[]}} File
 */

const OUTPUT = 'src/generated';
const PACKAGE = '.hindsight.v1.';
const SHARED_OPTIONS = [
  'forceLong=number', 'useJsTypeOverride=true', 'stringEnums=true', 'enumsAsLiterals=true', 'importSuffix=.js',
  'outputJsonMethods=false', 'outputPartialMethods=false', 'outputServices=false', 'exportCommonSymbols=false',
  'initializeFieldsAsUndefined=false', 'annotateFilesWithVersion=false',
];
const require = createRequire(import.meta.url);

/**
 * @param {string[]} words
 * @param {string} [input]
 */
function buf(words, input) {
  const options = {input, encoding: /** @type {const} */ ('utf8'), maxBuffer: Infinity};
  return execFileSync(execPath, [require.resolve('@bufbuild/buf/bin/buf'), ...words], options);
}

/** @type {Map<string, Message>} */
const messages = new Map();
/** @type {Map<string, Enum>} */
const enums = new Map();

/**
 * @param {string} prefix
 * @param {Message[]} nestedMessages
 * @param {Enum[]} nestedEnums
 */
function index(prefix, nestedMessages = [], nestedEnums = []) {
  for (const nested of nestedEnums) enums.set(prefix + nested.name, nested);
  for (const nested of nestedMessages) {
    messages.set(prefix + nested.name, nested);
    index(`${prefix}${nested.name}.`, nested.nestedType, nested.enumType);
  }
}

/**
 * @param {Field} field
 * @returns {object} A FieldRule of src/server/check.ts.
 */
function ruleOf(field) {
  const typeName = field.typeName ?? '';
  const message = messages.get(typeName);
  if (message?.options?.mapEntry && message.field?.[1]) return {...ruleOf(message.field[1]), container: 'map'};
  return {
    kind: field.type.replace('TYPE_', '').toLowerCase(),
    message: message && typeName.replace(PACKAGE, ''),
    values: enums.get(typeName)?.value.map(({name}) => name),
    container: field.label === 'LABEL_REPEATED' ? 'list' : undefined,
    oneof: field.proto3Optional ? undefined : field.oneofIndex,
  };
}

/** @param {string[]} names */
function rulesFrom(names) {
  /** @type {Record<string, object>} */
  const rules = {};
  const reached = new Set(names.map((name) => PACKAGE + name));
  for (const name of reached) {
    const fields = messages.get(name)?.field ?? [];
    rules[name.replace(PACKAGE, '')] = Object.fromEntries(fields.map((field) => [field.jsonName, ruleOf(field)]));
    for (const {typeName = ''} of fields) if (messages.has(typeName)) reached.add(typeName);
  }
  return rules;
}

/**
 * @param {string} folder
 * @param {string[]} options
 */
function generate(folder, options) {
  const plugin = {
    local: [execPath, require.resolve('ts-proto/protoc-gen-ts_proto')],
    out: `${OUTPUT}/${folder}`,
    opt: [...SHARED_OPTIONS, ...options],
    strategy: 'all',
  };
  buf(['generate', '--template', JSON.stringify({version: 'v2', plugins: [plugin]}), '--', '-#format=json'],
      JSON.stringify(image));
  // Only the service reads these.
  for (const unused of ['google', 'hindsight/v1/options.ts']) {
    rmSync(`${plugin.out}/${unused}`, {recursive: true, force: true});
  }
  const modules = readdirSync(`${plugin.out}/hindsight/v1`).map((file) => file.replace(/ts$/, 'js'));
  const lines = modules.map((file) => `export * from './${folder}/hindsight/v1/${file}';\n`);
  writeFileSync(`${plugin.out}.ts`, lines.join(''));
}

const roots = ['conversation', 'client', 'character'].map((name) => `--path=../../proto/hindsight/v1/${name}.proto`);
/** @type {unknown} */
const built = JSON.parse(buf(['build', '../../proto', ...roots, '--as-file-descriptor-set', '--output=-#format=json']));
const image = /** @type {{file: File[]}} */ (built);
for (const file of image.file) {
  if (file.name.startsWith('hindsight/')) index(PACKAGE, file.messageType, file.enumType);
}
// Times and ids stay within 2^53, so they are numbers. Hashes use all 64 bits, so they are text, as in JSON.
for (const field of [...messages.values()].flatMap((message) => message.field ?? [])) {
  if (field.type === 'TYPE_FIXED64') field.options = {...field.options, jstype: 'JS_STRING'};
}

rmSync(OUTPUT, {recursive: true, force: true});
mkdirSync(OUTPUT, {recursive: true});
generate('requests', ['useOptionals=all', 'outputEncodeMethods=encode-only']);
generate('responses', ['useOptionals=messages', 'outputEncodeMethods=decode-only']);

// An animation system keeps its bones in a typed array, which the encoder reads as it does any other.
const frameFile = `${OUTPUT}/requests/hindsight/v1/frame.ts`;
const frameText = readFileSync(frameFile, 'utf8');
writeFileSync(frameFile, frameText.replace(/bones\?:[\s|]*number\[\]/, '$& | Float32Array | Float64Array'));

writeFileSync(`${OUTPUT}/rules.ts`, `import type {MessageRules} from '../server/check.js';
export const RULES: MessageRules = ${JSON.stringify(rulesFrom(['Frame', 'MatchSetup', 'ClientOptions']), null, 1)};
`);
