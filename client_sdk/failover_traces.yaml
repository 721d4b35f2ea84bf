# The cases of failover, which every SDK must pass. Their outputs are derived from the rules in
# docs/failover.md and in the comments on `Resume` and `RunMatch`.
#
# A trace opens one match at time 0, with its `options` (a ClientOptions) and `setup` (a MatchSetup),
# and starts at the first address. It then plays the steps in `given`, and those in `steps`. A step
# has at most one input:
#
#   submit: N        Submit N frames, each with its own index as its time. `kib` pads each.
#   says: MESSAGE    That RunMatchResponse comes on `stream`. Bytes are in base64.
#   says_bytes: TEXT These bytes come on `stream`.
#   ends: CODE       `stream` ends. With `retry`, it has the trailer hindsight-retry.
#   wait_ms: N       N ms pass, with a tick after each 10.
#   stopped_ms: N    N ms pass, with one tick at the end.
#   addresses: LIST  Lookups give these from now on.
#   close: true      The game closes the match.
#
# `then` is every output of the step, in order. Streams count from 1.
#
#   S connect ADDRESS, S cancel, S close (which ends the writes)
#   S setup, S frame N, S refill N, S level from OFFSET
#   S resume at NEXT_FRAME, and for a named level one of:
#       on level HASH, on level HASH sent as BYTES, on any level but PREVIOUS_HASH,
#       on level HASH or none (which has no has_level_fallback)
#   deliver N, refuse CODE (a submit), fail CODE, log warning, log error
#
# `stats` is a part of MatchStats, and `error` a part of the failure's message.
shared:
  three: &three {addresses: [a, b, c]}
  one: &one {addresses: [a]}
  open: &open {then: [1 connect a, 1 setup]}
  ready: &ready {ready: {engine_version: 1}}
  # Four frames are answered. The checkpoint is before frame 3, and needs refills from frame 1.
  playing: &playing
    - *open
    - {stream: 1, says: *ready}
    - {submit: 4, then: [1 frame 0, 1 frame 1, 1 frame 2, 1 frame 3]}
    - {stream: 1, says: {result: {frame_index: 0}}, then: [deliver 0]}
    - {stream: 1, says: {result: {frame_index: 1}}, then: [deliver 1]}
    - {stream: 1, says: {result: {frame_index: 2}}, then: [deliver 2]}
    - {stream: 1, says: {checkpoint: {next_frame_index: 3, refill_frame_index: 1}}}
    - {stream: 1, says: &result3 {result: {frame_index: 3, state_digest: 33}}, then: [deliver 3]}
  idle: &idle
    - *open
    - {stream: 1, says: *ready}
  named: &named {level_name: arena}
  # The replica has the level with the hash 7, which is too large for `ready`.
  large_level: &large_level
    - *open
    - {stream: 1, says: {ready: {engine_version: 1, level_hash: 7, level: {}}}}
  # Three addresses are tried, and two more for a balancer's sake.
  nobody_has_level: &nobody_has_level
    - *open
    - {stream: 1, says: {ready: {engine_version: 1, level_hash: 7, level: {}}}}
    - {submit: 1, then: [1 frame 0]}
    - {stream: 1, says: {result: {state_digest: 1}}, then: [deliver 0]}
    - {stream: 1, ends: UNAVAILABLE, then: [1 cancel, 2 connect b, 2 resume at 0 on level 7, 2 frame 0]}
    - {stream: 2, ends: FAILED_PRECONDITION, then: [2 cancel, 3 connect c, 3 resume at 0 on level 7, 3 frame 0]}
    - {stream: 3, ends: FAILED_PRECONDITION, then: [3 cancel, 4 connect a, 4 resume at 0 on level 7, 4 frame 0]}
    - {stream: 4, ends: FAILED_PRECONDITION, then: [4 cancel, 5 connect b, 5 resume at 0 on level 7, 5 frame 0]}
    - {stream: 5, ends: FAILED_PRECONDITION, then: [5 cancel, 6 connect c, 6 resume at 0 on level 7, 6 frame 0]}

traces:
  # Opening

  - name: frames do not wait for ready, and go again with the setup if it never comes
    options: *three
    steps:
      - *open
      - {submit: 2, then: [1 frame 0, 1 frame 1]}
      - {stream: 1, ends: UNAVAILABLE, then: [1 cancel, 2 connect b, 2 setup, 2 frame 0, 2 frame 1]}
      - {stream: 2, says: *ready, stats: {resumes: 0, address: b, engine_version: 1}}
      - {stream: 2, says: {result: {}}, then: [deliver 0], stats: {frames_submitted: 2, frames_resolved: 1}}

  - name: a setup that every replica would refuse is not tried again
    options: *three
    steps:
      - *open
      - {stream: 1, ends: NOT_FOUND, then: [1 cancel, fail NOT_FOUND]}
      - {submit: 1, then: [refuse NOT_FOUND]}

  - name: a full replica is passed over
    options: *three
    steps:
      - *open
      - {stream: 1, ends: RESOURCE_EXHAUSTED, retry: true, then: [1 cancel, 2 connect b, 2 setup]}

  - name: a token is offered to every address, and twice more
    options: {addresses: [a, b]}
    steps:
      - *open
      - {stream: 1, ends: UNAUTHENTICATED, then: [1 cancel, 2 connect b, 2 setup]}
      - {stream: 2, ends: UNAUTHENTICATED, then: [2 cancel, 3 connect a, 3 setup]}
      - {stream: 3, ends: UNAUTHENTICATED, then: [3 cancel, 4 connect b, 4 setup]}
      - {stream: 4, ends: UNAUTHENTICATED, then: [4 cancel, fail UNAUTHENTICATED]}

  - name: retries are immediate for 2n + 2 attempts, and then wait 10 ms longer each time
    options: *one
    steps:
      - *open
      - {stream: 1, ends: UNAVAILABLE, then: [1 cancel, 2 connect a, 2 setup]}
      - {stream: 2, ends: UNAVAILABLE, then: [2 cancel, 3 connect a, 3 setup]}
      - {stream: 3, ends: UNAVAILABLE, then: [3 cancel, 4 connect a, 4 setup]}
      - {stream: 4, ends: UNAVAILABLE, then: [4 cancel, 5 connect a, 5 setup]}
      - {stream: 5, ends: UNAVAILABLE, then: [5 cancel]}
      - {wait_ms: 10, then: [6 connect a, 6 setup]}
      - {stream: 6, ends: UNAVAILABLE, then: [6 cancel]}
      - {wait_ms: 10}
      - {wait_ms: 10, then: [7 connect a, 7 setup]}

  - name: each round of silent attempts earns one more timeout
    options: *one
    steps:
      - *open
      - {wait_ms: 1000}
      - {wait_ms: 10, then: [1 cancel, 2 connect a, 2 setup]}
      - {wait_ms: 2000}
      - {wait_ms: 10, then: [2 cancel, 3 connect a, 3 setup]}

  - name: a match waits for addresses, and takes the new ones
    options: *one
    given: *idle
    steps:
      - {addresses: []}
      - {stream: 1, ends: UNAVAILABLE, then: [1 cancel]}
      - {wait_ms: 100}
      - {addresses: [x, y], then: [2 connect y, 2 resume at 0]}

  # Crashes

  - name: a crash resumes at the checkpoint, and delivers each result once
    options: *three
    given: *playing
    steps:
      - {submit: 1, then: [1 frame 4]}
      - stream: 1
        ends: UNAVAILABLE
        then: &resume_with_4 [1 cancel, 2 connect b, 2 resume at 3, 2 refill 1, 2 refill 2, 2 frame 3, 2 frame 4]
      - {stream: 1, says: {result: {frame_index: 4}}}
      - {stream: 2, says: *ready, stats: {resumes: 1, address: b}}
      - {stream: 2, says: *result3}
      - {stream: 2, says: {result: {frame_index: 4}}, then: [deliver 4], stats: {divergences: 0}}

  - name: an OK that was not asked for is a crash
    options: *three
    given: *idle
    steps:
      - {stream: 1, ends: OK, then: [1 cancel, 2 connect b, 2 resume at 0]}

  - name: any refusal of a resume sends the match to the next replica
    options: *three
    given: *idle
    steps:
      - {stream: 1, ends: INTERNAL, then: [1 cancel, 2 connect b, 2 resume at 0]}
      - {stream: 2, ends: INVALID_ARGUMENT, then: [2 cancel, 3 connect c, 3 resume at 0]}
      - {stream: 3, ends: UNAUTHENTICATED, then: [3 cancel, 4 connect a, 4 resume at 0]}

  - name: a bad frame fails the match, which names the unresolved frames
    options: *three
    given: *playing
    steps:
      - {submit: 2, then: [1 frame 4, 1 frame 5]}
      - stream: 1
        ends: INVALID_ARGUMENT
        then: [1 cancel, fail INVALID_ARGUMENT]
        error: frames 4 to 5 are unresolved
        stats: {frames_resolved: 4}

  - name: checkpoints that are stale, inconsistent or ahead of the results are ignored
    options: *three
    given: *playing
    steps:
      - {submit: 1, then: [1 frame 4]}
      - {stream: 1, says: {checkpoint: {next_frame_index: 2, refill_frame_index: 2}}}
      - {stream: 1, says: {checkpoint: {next_frame_index: 4, refill_frame_index: 5}}}
      - {stream: 1, says: {checkpoint: {next_frame_index: 5, refill_frame_index: 2}}}
      - {stream: 1, ends: UNAVAILABLE, then: *resume_with_4}

  - name: another engine version is a warning, and another digest an error
    options: *three
    given: *playing
    steps:
      - {submit: 1, then: [1 frame 4]}
      - {stream: 1, ends: UNAVAILABLE, then: *resume_with_4}
      - stream: 2
        says: {ready: {engine_version: 2}}
        then: [log warning]
        stats: {engine_version: 2, engine_version_changes: 1}
      - {stream: 2, says: {result: {frame_index: 3, state_digest: 34}}, then: [log error], stats: {divergences: 1}}
      - {stream: 2, says: {result: {frame_index: 4}}, then: [deliver 4]}

  - name: a result out of its turn fails the match
    options: *three
    given: *playing
    steps:
      - {submit: 2, then: [1 frame 4, 1 frame 5]}
      - {stream: 1, says: {result: {frame_index: 5}}, then: [1 cancel, fail INTERNAL], error: in place of 4}

  - name: an answer that is not Protobuf is a crash, and one of an unknown kind is skipped
    options: *three
    given: *idle
    steps:
      - {stream: 1, says_bytes: "x\x01"}
      - {stream: 1, says_bytes: "\x12\x7f", then: [1 cancel, 2 connect b, 2 resume at 0]}

  - name: a frame that breaks two replicas is not sent to a third
    options: *three
    given: *idle
    steps:
      - {submit: 1, then: [1 frame 0]}
      - {stream: 1, ends: UNAVAILABLE, then: [1 cancel, 2 connect b, 2 resume at 0, 2 frame 0]}
      - {stream: 2, says: *ready}
      - {wait_ms: 2000}
      - {wait_ms: 10, then: [2 cancel, fail ABORTED], error: frame 0 broke two replicas}

  - name: an idle crash, hindsight-retry and a crash during replay do not count against a frame
    options: *three
    given: *idle
    steps:
      - {submit: 1, then: [1 frame 0]}
      - {stream: 1, says: {result: {}}, then: [deliver 0]}
      - {stream: 1, ends: UNAVAILABLE, then: [1 cancel, 2 connect b, 2 resume at 0, 2 frame 0]}
      - {stream: 2, says: *ready}
      - {submit: 1, then: [2 frame 1]}
      - {stream: 2, ends: UNAVAILABLE, then: [2 cancel, 3 connect c, 3 resume at 0, 3 frame 0, 3 frame 1]}
      - {stream: 3, says: *ready}
      - {stream: 3, says: {result: {}}}
      - {stream: 3, ends: UNAVAILABLE, retry: true, then: [3 cancel, 4 connect a, 4 resume at 0, 4 frame 0, 4 frame 1]}
      - {stream: 4, says: *ready}
      - {stream: 4, says: {result: {}}}
      - {stream: 4, ends: UNAVAILABLE, then: [4 cancel, 5 connect b, 5 resume at 0, 5 frame 0, 5 frame 1]}

  - name: with no checkpoints there is no failover
    options: {addresses: [a, b], checkpoint_interval_ms: 0}
    given: *idle
    steps:
      - {submit: 1, then: [1 frame 0]}
      - {stream: 1, says: {result: {}}, then: [deliver 0], stats: {buffered_bytes: 0}}
      - {stream: 1, ends: UNAVAILABLE, then: [1 cancel, fail UNAVAILABLE], error: failover is off}

  # Silence

  - name: silence counts only while an answer is owed
    options: *three
    given: *playing
    steps:
      - {wait_ms: 20000}
      - {submit: 1, then: [1 frame 4]}
      - {wait_ms: 1000}
      - {wait_ms: 10, then: *resume_with_4}

  - name: time that the client was stopped does not count
    options: *three
    given: *playing
    steps:
      - {submit: 1, then: [1 frame 4]}
      # 100 ms of it is an ordinary gap between ticks.
      - {stopped_ms: 60000}
      - {wait_ms: 900}
      - {wait_ms: 10, then: *resume_with_4}

  - name: a large checkpoint that is announced gets 1 ms for each 4 KiB
    options: *three
    given: *playing
    steps:
      - {submit: 1, then: [1 frame 4]}
      - {stream: 1, says: {heartbeat: {next_message_bytes: 2048000}}}
      - {wait_ms: 1500}
      - {wait_ms: 10, then: *resume_with_4}

  - name: heartbeats put off both silence and giving up
    options: {addresses: [a, b], give_up_ms: 1500}
    given: *idle
    steps:
      - {submit: 1, then: [1 frame 0]}
      - {wait_ms: 900}
      - {stream: 1, says: {heartbeat: {}}}
      - {wait_ms: 900}
      - {stream: 1, says: {heartbeat: {}}}
      - {wait_ms: 900}
      - {stream: 1, says: {result: {}}, then: [deliver 0]}

  - name: the match fails when no replica answers for give_up_ms
    options: {addresses: [a, b], give_up_ms: 1500}
    given: *idle
    steps:
      - {submit: 1, then: [1 frame 0]}
      - {wait_ms: 1010, then: [1 cancel, 2 connect b, 2 resume at 0, 2 frame 0]}
      - {stream: 2, ends: UNAVAILABLE, then: [2 cancel, 3 connect a, 3 resume at 0, 3 frame 0]}
      - {wait_ms: 490}
      - {wait_ms: 10, then: [3 cancel, fail UNAVAILABLE], error: frame 0 is unresolved}

  # Draining

  - name: a draining replica answers until another has caught up
    options: *three
    given: *playing
    steps:
      - {stream: 1, says: {draining: {}}, then: &drain [2 connect b, 2 resume at 3, 2 refill 1, 2 refill 2, 2 frame 3]}
      - {submit: 2, then: [1 frame 4, 2 frame 4, 1 frame 5, 2 frame 5]}
      - {stream: 2, says: *ready, stats: {resumes: 0, address: a}}
      - {stream: 1, says: {result: {frame_index: 4}}, then: [deliver 4]}
      - {stream: 2, says: *result3, then: [1 close], stats: {resumes: 1, address: b}}
      - {stream: 1, says: {result: {frame_index: 5}}}
      - {stream: 2, says: {result: {frame_index: 4}}}
      - {stream: 2, says: {result: {frame_index: 5}}, then: [deliver 5], stats: {divergences: 0}}

  - name: a draining replica is kept while no other takes the match
    options: *three
    given: *playing
    steps:
      - {stream: 1, says: {draining: {}}, then: *drain}
      - {stream: 2, ends: INVALID_ARGUMENT, then: [2 cancel, 3 connect c, 3 resume at 3, 3 refill 1, 3 refill 2, 3 frame 3]}
      - {wait_ms: 1010, then: [3 cancel, 4 connect a, 4 resume at 3, 4 refill 1, 4 refill 2, 4 frame 3]}
      - {submit: 1, then: [1 frame 4, 4 frame 4]}
      - {stream: 1, says: {result: {frame_index: 4}}, then: [deliver 4], stats: {resumes: 0}}

  - name: an attempt takes over at once when the draining replica dies
    options: *three
    given: *playing
    steps:
      - {stream: 1, says: {draining: {}}, then: *drain}
      - {stream: 2, says: *ready}
      - {stream: 1, ends: UNAVAILABLE, then: [1 cancel], stats: {resumes: 1}}

  - name: a checkpoint from the draining replica does not upset an attempt that is behind it
    options: *three
    given: *playing
    steps:
      - {stream: 1, says: {draining: {}}, then: *drain}
      - {submit: 1, then: [1 frame 4, 2 frame 4]}
      - {stream: 1, says: {result: {frame_index: 4}}, then: [deliver 4]}
      - {stream: 1, says: {checkpoint: {next_frame_index: 5, refill_frame_index: 4}}}
      - {stream: 2, says: *ready}
      - {stream: 2, says: *result3}
      - {stream: 2, says: {result: {frame_index: 4}}, then: [1 close], stats: {divergences: 0}}

  # Memory

  - name: a full buffer refuses a frame, and the match goes on
    options: {addresses: [a], max_buffered_mib: 1}
    given: *idle
    steps:
      - {submit: 4, kib: 300, then: [1 frame 0, 1 frame 1, 1 frame 2, refuse RESOURCE_EXHAUSTED]}
      - {stream: 1, says: {result: {}}, then: [deliver 0]}
      - {stream: 1, says: {checkpoint: {next_frame_index: 1, refill_frame_index: 1}}}
      - {submit: 1, kib: 300, then: [1 frame 3]}

  - name: answered frames make room, and failover pauses until a checkpoint needs none of them
    options: {addresses: [a], max_buffered_mib: 1}
    given: *idle
    steps:
      - {submit: 1, kib: 600, then: [1 frame 0]}
      - {stream: 1, says: {result: {}}, then: [deliver 0]}
      - {submit: 1, kib: 600, then: [log warning, 1 frame 1]}
      - {stream: 1, says: {draining: {}}}
      - {wait_ms: 2000}
      - {stream: 1, says: {result: {frame_index: 1}}, then: [deliver 1]}
      - stream: 1
        says: {checkpoint: {next_frame_index: 2, refill_frame_index: 1}}
        then: [2 connect a, 2 resume at 2, 2 refill 1]

  - name: frames that a failover needs are not dropped to make room
    options: {addresses: [a], max_buffered_mib: 1}
    given: *idle
    steps:
      - {submit: 1, kib: 600, then: [1 frame 0]}
      - {stream: 1, says: {result: {}}, then: [deliver 0]}
      - {stream: 1, ends: UNAVAILABLE, then: [1 cancel, 2 connect a, 2 resume at 0, 2 frame 0]}
      - {submit: 1, kib: 600, then: [refuse RESOURCE_EXHAUSTED]}

  # Levels

  - name: a small level is handed to a replica that lacks it
    options: *three
    setup: *named
    steps:
      - *open
      - {stream: 1, says: {ready: {engine_version: 1, level_hash: 7, level: {total_bytes: 3, data: YWJj}}}}
      - {stream: 1, ends: UNAVAILABLE, then: [1 cancel, 2 connect b, 2 resume at 0 on level 7]}
      - {stream: 2, ends: FAILED_PRECONDITION, then: [2 cancel, 3 connect c, 3 resume at 0 on level 7 sent as abc]}
      - {stream: 3, says: {ready: {engine_version: 1, level_hash: 7}}, stats: {resumes: 1, level_changes: 0}}

  - name: a large level is fetched from the draining replica, in pieces
    options: *three
    setup: *named
    given: *large_level
    steps:
      - {stream: 1, says: {draining: {}}, then: [2 connect b, 2 resume at 0 on level 7]}
      - stream: 2
        ends: FAILED_PRECONDITION
        then: [2 cancel, 1 level from 0, 3 connect c, 3 resume at 0 on level 7]
      # It is still being packed.
      - {stream: 1, says: {level_part: {}}}
      - {wait_ms: 10}
      - {wait_ms: 10, then: [1 level from 0]}
      - {stream: 1, says: {level_part: {total_bytes: 6, data: YWJj}}, then: [1 level from 3]}
      - {stream: 1, says: {level_part: {total_bytes: 6, data: ZGVm}}}
      - {stream: 3, ends: FAILED_PRECONDITION, then: [3 cancel, 4 connect a, 4 resume at 0 on level 7 sent as abcdef]}

  - name: with no copy to be had, the match goes on under another level
    options: *three
    setup: *named
    given: *nobody_has_level
    steps:
      - stream: 6
        ends: FAILED_PRECONDITION
        then: [6 cancel, 7 connect a, 7 resume at 0 on any level but 7, 7 frame 0]
      - {stream: 7, says: {ready: {engine_version: 1, level_hash: 8}}, then: [log warning], stats: {level_changes: 1}}
      - {stream: 7, says: {result: {state_digest: 2}}, stats: {divergences: 0}}
      - {stream: 7, ends: UNAVAILABLE, then: [7 cancel, 8 connect b, 8 resume at 0 on level 8, 8 frame 0]}

  - name: a game that pinned its level insists on it
    options: *three
    setup: {level_name: arena, level_hash: 7}
    given: *nobody_has_level
    steps:
      - stream: 6
        ends: FAILED_PRECONDITION
        then: [6 cancel, 7 connect a, 7 resume at 0 on level 7 or none, 7 frame 0]

  # Closing

  - name: a match that is owed nothing ends in good order
    options: *three
    given: *playing
    steps:
      - {close: true, then: [1 close]}
      - {wait_ms: 20000}
      - {submit: 1, then: [refuse CANCELLED]}

  - name: a match that is owed results is cancelled
    options: *three
    given: *playing
    steps:
      - {stream: 1, says: {draining: {}}, then: *drain}
      - {submit: 1, then: [1 frame 4, 2 frame 4]}
      - {close: true, then: [1 cancel, 2 cancel]}
