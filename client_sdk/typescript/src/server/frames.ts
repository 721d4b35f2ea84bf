// As in the service, a bad entry costs its frame nothing else: a command is refused, and any other is skipped.
import {BinaryWriter} from '@bufbuild/protobuf/wire';

import {type Command, type Frame, RunMatchRequest} from '../generated/requests.js';
import type {FrameResult, Problem, Problem_Kind} from '../generated/responses.js';
import {BadValue, check} from './check.js';

/** What was kept from the service, to be added to the frame's result. */
export interface Faults {
  /** Why a command was refused, by its place in the frame. */
  refusals: Map<number, string>;
  problems: Problem[];
}

// One for all frames, since growing a new one costs more than filling it.
let writer = new BinaryWriter();

/** The value as it can be sent, or what is wrong with it. */
function attempt<T>(typeName: string, value: T, label: string): T | BadValue {
  try {
    return check(typeName, value, label);
  } catch (error) {
    if (error instanceof BadValue) return error;
    throw error;
  }
}

/** An entry's id, or 0 if that is bad too. */
function idIn(typeName: string, entry: unknown, key: string): number {
  const id = (entry as Record<string, unknown> | null | undefined)?.[key];
  return typeof id === 'number' && !(attempt(typeName, {[key]: id}, '') instanceof BadValue) ? id : 0;
}

function listIn<T>(list: T[] | undefined, name: string): T[] {
  if (list !== undefined && !Array.isArray(list)) throw new TypeError(`frame.${name} must be an array`);
  return Array.from(list ?? []);
}

function withoutBadEntries(frame: Frame, faults: Faults): Frame {
  const {deaths, despawns, spawns, poses, commands, ...rest} = frame;

  const skipBad = <T>(entries: T[], typeName: string, kind: Problem_Kind): T[] => entries.flatMap((entry) => {
    const label = typeName.toLowerCase();
    const checked = attempt(typeName, entry, label);
    if (!(checked instanceof BadValue)) return [checked];
    const actorId = idIn(typeName, entry, 'actorId');
    faults.problems.push({kind, actorId, detail: `${label} skipped: ${checked.message}`});
    return [];
  });
  const skipBadIds = (ids: number[], name: string, kind: Problem_Kind): number[] => ids.filter((id) => {
    const checked = attempt('Frame', {[name]: [id]}, '');
    if (checked instanceof BadValue) faults.problems.push({kind, actorId: 0, detail: `skipped: ${checked.message}`});
    return !(checked instanceof BadValue);
  });
  // The service refuses a command that has no kind, so each verdict keeps its place.
  const emptyIfBad = (command: Command, index: number): Command => {
    const checked = attempt('Command', command, 'command');
    if (!(checked instanceof BadValue)) return checked;
    faults.refusals.set(index, checked.message);
    return {id: idIn('Command', command, 'id'), actorId: idIn('Command', command, 'actorId')};
  };

  return {
    ...check('Frame', rest, 'frame'),
    deaths: skipBadIds(listIn(deaths, 'deaths'), 'deaths', 'KIND_DEATH'),
    despawns: skipBadIds(listIn(despawns, 'despawns'), 'despawns', 'KIND_DESPAWN'),
    spawns: skipBad(listIn(spawns, 'spawns'), 'Spawn', 'KIND_SPAWN'),
    poses: skipBad(listIn(poses, 'poses'), 'Pose', 'KIND_POSE'),
    commands: listIn(commands, 'commands').map(emptyIfBad),
  };
}

/** The frame as it can be sent. Throws a TypeError if the frame itself is bad, as in its time. */
export function checkFrame(given: Frame): {frame: Frame; faults?: Faults} {
  const checked = attempt('Frame', given, 'frame');
  if (!(checked instanceof BadValue)) return {frame: checked};
  if (typeof given !== 'object' || Array.isArray(given)) throw checked;
  const faults: Faults = {refusals: new Map(), problems: []};
  return {frame: withoutBadEntries(given, faults), faults};
}

/** A RunMatchRequest with a frame that has been checked. */
export function encodeFrame(frame: Frame): Uint8Array {
  try {
    return RunMatchRequest.encode({frame}, writer).finish();
  } catch (error) {
    writer = new BinaryWriter();
    throw error;
  }
}

export function addFaults({refusals, problems}: Faults, result: FrameResult): void {
  for (const [index, detail] of refusals) {
    const verdict = result.verdicts[index];
    if (verdict?.outcome === 'OUTCOME_MALFORMED') verdict.detail = detail;
  }
  result.problems = [...problems, ...result.problems];
}
