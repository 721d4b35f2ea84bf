import type {MatchSetup, Resume} from '../generated/requests.js';
import type {MatchReady} from '../generated/responses.js';
import type {LevelCopies, LevelCopy, LevelStep} from './levels.js';
import {type PinnedRules, resumeRequest} from './wire.js';

/** What a match began with, and so takes to each replica that it moves to. */
export class PinnedMatch {
  /** Unset unless the setup names its level. */
  levelCopy?: LevelCopy;
  private levelHash = '0';

  constructor(
    private readonly setup: MatchSetup,
    private readonly rules: PinnedRules,
    private readonly levels: LevelCopies,
  ) {}

  /** Goes on under the level that a replica has answered with. True if that is not the one asked for. */
  adoptLevel({levelHash, level}: MatchReady): boolean {
    const hasChanged = this.levelCopy !== undefined && levelHash !== this.levelHash;
    this.levelHash = levelHash;
    if (this.setup.levelName === undefined) return false;
    this.levelCopy = this.levels.for(levelHash);
    if (level && level.totalBytes > 0) this.levelCopy.packed ??= new Uint8Array(level.data);
    return hasChanged;
  }

  resumeRequest(step: LevelStep, checkpoint?: Uint8Array): Uint8Array {
    const resume: Resume = {
      setup: {...this.setup, levelHash: step === 'takeOther' ? undefined : this.levelHash},
      rulesetName: this.setup.rulesetName,
      hasLevelFallback: step === 'ask' || step === 'handOver',
      previousLevelHash: step === 'takeOther' ? this.levelHash : undefined,
      packedLevel: step === 'handOver' ? this.levelCopy?.packed : undefined,
    };
    return resumeRequest(resume, this.rules, checkpoint);
  }
}
