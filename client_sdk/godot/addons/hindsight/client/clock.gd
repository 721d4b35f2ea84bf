class_name HindsightClock
extends RefCounted
## The match clock, as its news reaches a client.
##
## It gives the time of the snapshot that would be arriving now, had it met little jitter. That is
## half a round trip behind the server, and is what drawing has to be measured from.

## The arrivals of this long vote on the clock, and at least the fewest of them.
const WINDOW_US := 1_000_000
const FEWEST_ARRIVALS := 5
const MOST_ARRIVALS := 256
## An error shrinks to a third in about this time, which players do not see.
const SETTLING_US := 400_000.0
## A clock that is further behind than this jumps.
const LONGEST_SLEW_US := 100_000.0
## Delays only ever add, so the quick arrivals are the true ones. The very quickest would follow
## every fluke.
const SHARE_OF_SLOWER_ARRIVALS := 0.75

# Each arrival's local time, and the match's time less that.
var _arrivals_us: PackedInt64Array = []
var _offsets_us: PackedInt64Array = []
var _target_offset_us := 0
var _offset_us := 0.0
var _last_local_us := 0
var _last_time_us := 0


## A message that the server stamped with [param time_us] has arrived.
func observe(time_us: int, local_us := Time.get_ticks_usec()) -> void:
	if _arrivals_us.is_empty():
		_offset_us = time_us - local_us
		_last_local_us = local_us
		_last_time_us = time_us
	_arrivals_us.append(local_us)
	_offsets_us.append(time_us - local_us)
	var recent := _arrivals_us.size() - _arrivals_us.bsearch(local_us - WINDOW_US)
	var kept := clampi(recent, FEWEST_ARRIVALS, MOST_ARRIVALS)
	var first := maxi(_arrivals_us.size() - kept, 0)
	_arrivals_us = _arrivals_us.slice(first)
	_offsets_us = _offsets_us.slice(first)
	var sorted := _offsets_us.duplicate()
	sorted.sort()
	_target_offset_us = sorted[floori(sorted.size() * SHARE_OF_SLOWER_ARRIVALS)]


## Forgets all that has arrived.
func reset() -> void:
	_arrivals_us.clear()
	_offsets_us.clear()


## It follows a change of ping smoothly, and never goes back. It is 0 until something has arrived.
func now_us(local_us := Time.get_ticks_usec()) -> int:
	if _arrivals_us.is_empty():
		return 0
	var error_us := _target_offset_us - _offset_us
	var elapsed_us := maxi(local_us - _last_local_us, 0)
	var share := 1.0 if error_us > LONGEST_SLEW_US else 1.0 - exp(-elapsed_us / SETTLING_US)
	_offset_us += error_us * share
	_last_local_us = local_us
	_last_time_us = maxi(_last_time_us, local_us + roundi(_offset_us))
	return _last_time_us
