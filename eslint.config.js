// For the TypeScript SDK, the game in tools/play, and their tests. The other pages have settings of their own.
import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default [
  {ignores: ['build*/', '**/dist/', '**/generated/', 'tools/pages/', 'tools/*/page/', 'tests/animation/']},
  js.configs.recommended,
  {
    languageOptions: {globals: globals.node},
    rules: {
      'eqeqeq': 'error',
      'max-len': ['error', 120],
      'no-unused-vars': ['error', {varsIgnorePattern: '^_$'}],
      // Names come from anyone, so no string may become markup.
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({property})),
      ],
    },
  },
  // Some of these tests' functions run in the page.
  {files: ['tests/tools/play/*.js'], languageOptions: {globals: {...globals.browser, game: 'readonly'}}},
  ...typescript.config({
    files: ['**/*.ts'],
    extends: typescript.configs.strictTypeChecked,
    languageOptions: {parserOptions: {projectService: true}},
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', {allowExpressions: true}],
      '@typescript-eslint/restrict-template-expressions': ['error', {allowNumber: true}],
    },
  }),
];
