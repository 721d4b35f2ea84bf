import {execFile} from 'node:child_process';

/** Runs a `hindsight` command, and gives what it prints. If it fails, the error is in its own words. */
export function runProgram(program: string, words: string[]): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(program, words, {maxBuffer: Infinity}, (error, output, complaint) => {
      if (error) {
        reject(new Error(complaint.trim() || error.message));
      } else {
        resolve(output);
      }
    });
  });
}
