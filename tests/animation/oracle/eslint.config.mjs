import js from '@eslint/js';

export default [
  js.configs.recommended,
  {
    files: ['*.js'],
    rules: {
      'eqeqeq': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'max-len': ['error', 120],
      'max-lines': ['error', 300],
    },
  },
];
