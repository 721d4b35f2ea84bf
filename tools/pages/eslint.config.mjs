import js from '@eslint/js';

export default [
  js.configs.recommended,
  {
    files: ['**/*.js'],
    languageOptions: {ecmaVersion: 2022, sourceType: 'script'},
    rules: {
      // A page's scripts share one scope. tsc sees all of it, and eslint only a file at a time.
      'no-undef': 'off',
      'eqeqeq': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'strict': ['error', 'global'],
      'max-len': ['error', 120],
      'max-lines': ['error', 300],
      // Names in a recording or a model come from anyone, so no string may become markup or code.
      'no-eval': 'error',
      'no-new-func': 'error',
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'write'].map((property) => ({property})),
      ],
    },
  },
];
