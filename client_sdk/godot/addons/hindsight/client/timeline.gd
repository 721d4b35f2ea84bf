class_name HindsightTimeline
extends RefCounted
## Holds a client's snapshots back, and says which two to blend and what time to send.
##
## It is plain GDScript, and runs on every platform.

## A window that is minimised gets snapshots, and draws none.
const MOST_SNAPSHOTS := 256
## So many snapshots in a row, each this far behind the clock, mean that the server has paused or
## started again.
const STRAGGLERS_TO_RESTART := 3
const STRAGGLER_US := 500_000
const US_PER_MS := 1000


## One frame's picture.
class View:
	## The snapshots on either side, as they were given.
	var from: Variant
	var to: Variant
	## From 0 at [member from], to 1 at [member to].
	var weight: float
	## The time on the match clock that is drawn.
	var time_us: int
	## Send it with each shot that is aimed at this picture.
	var stamp: PackedInt64Array


## The time between snapshots, and room for jitter. It may be changed.
var delay_ms := 100.0
var clock := HindsightClock.new()

# In order of time.
var _times_us: PackedInt64Array = []
var _snapshots := []
var _drawn_us := 0
var _stragglers := 0


## Call it as each snapshot arrives, with the time that [signal HindsightMatch.ticked] gave. They
## may be lost, repeated or out of order.
func add(time_us: int, snapshot: Variant, local_us := Time.get_ticks_usec()) -> void:
	_stragglers = _stragglers + 1 if time_us < clock.now_us(local_us) - STRAGGLER_US else 0
	if _stragglers == STRAGGLERS_TO_RESTART:
		_restart_at(time_us)
	clock.observe(time_us, local_us)
	if time_us in _times_us:
		return
	var place := _times_us.bsearch(time_us)
	_times_us.insert(place, time_us)
	_snapshots.insert(place, snapshot)
	_drop(_times_us.size() - MOST_SNAPSHOTS)


## Call it once a frame. It is null before the first snapshot. When they run out, time stands still.
func view(local_us := Time.get_ticks_usec()) -> View:
	if _times_us.is_empty():
		return null
	var wanted_us := clock.now_us(local_us) - roundi(delay_ms * US_PER_MS)
	_drawn_us = clampi(maxi(wanted_us, _drawn_us), _times_us[0], _times_us[-1])
	_drop(_times_us.bsearch(_drawn_us, false) - 1)
	var picture := View.new()
	picture.time_us = _drawn_us
	picture.stamp = [_drawn_us]
	picture.from = _snapshots[0]
	picture.to = _snapshots[0]
	if _times_us.size() > 1:
		picture.to = _snapshots[1]
		picture.weight = float(_drawn_us - _times_us[0]) / (_times_us[1] - _times_us[0])
		picture.stamp.append_array([_times_us[0], _times_us[1]])
	return picture


func _restart_at(time_us: int) -> void:
	clock.reset()
	if time_us < _drawn_us:
		_drop(_times_us.size())
		_drawn_us = time_us


func _drop(oldest: int) -> void:
	if oldest > 0:
		_times_us = _times_us.slice(oldest)
		_snapshots = _snapshots.slice(oldest)
