extends "case.gd"
## The clock and the timeline, on a made-up local clock.

const SNAPSHOT_US := 50_000
const LOCAL_AHEAD_US := 7_000_000


func test_the_stamp_is_the_time_that_is_drawn_through_jitter_loss_and_disorder():
	var random := RandomNumberGenerator.new()
	random.seed = 3
	var arrivals := []
	for i in 200:
		if random.randf() > 0.05:
			arrivals.append([LOCAL_AHEAD_US + i * SNAPSHOT_US + random.randi_range(0, 60_000), i])
	arrivals.sort()
	var timeline := HindsightTimeline.new()
	timeline.delay_ms = 150.0
	expect(timeline.view(0), null)
	var last_us := 0
	for local_us in range(LOCAL_AHEAD_US + 100_000, LOCAL_AHEAD_US + 9_000_000, 7000):
		while arrivals[0][0] <= local_us:
			var arrival = arrivals.pop_front()
			timeline.add(arrival[1] * SNAPSHOT_US, arrival[1] * SNAPSHOT_US, arrival[0])
		var view := timeline.view(local_us)
		expect(roundi(lerpf(view.from, view.to, view.weight)), view.stamp[0])
		expect(view.time_us >= last_us, true)
		last_us = view.time_us
	expect(absi(9_000_000 - 150_000 - 15_000 - last_us) < 20_000, true)


func test_time_stands_still_when_snapshots_run_out():
	var timeline := HindsightTimeline.new()
	timeline.add(1000, "first", 0)
	timeline.add(1000, "again", 10)
	var view := timeline.view(5_000_000)
	expect([view.from, view.to, Array(view.stamp)], ["first", "first", [1000]])


func test_the_clock_slows_to_a_longer_ping_and_never_goes_back():
	var clock := HindsightClock.new()
	var last_us := 0
	for i in 100:
		var local_us := i * SNAPSHOT_US
		clock.observe(local_us - (0 if i < 20 else 200_000), local_us)
		expect(clock.now_us(local_us) >= last_us, true)
		last_us = clock.now_us(local_us)
	expect(absi(last_us - (99 * SNAPSHOT_US - 200_000)) < 1000, true)


func test_it_follows_a_server_that_pauses_or_starts_again():
	for next_start_us in [300_000_000 + 40 * SNAPSHOT_US, 0]:
		var timeline := HindsightTimeline.new()
		for i in 40:
			timeline.add(300_000_000 + i * SNAPSHOT_US, i, i * SNAPSHOT_US)
			timeline.view(i * SNAPSHOT_US)
		var drawn_us := 0
		for i in 10:
			var local_us := 60_000_000 + i * SNAPSHOT_US
			timeline.add(next_start_us + i * SNAPSHOT_US, i, local_us)
			drawn_us = timeline.view(local_us).time_us
		expect(drawn_us, next_start_us + 9 * SNAPSHOT_US - 100_000)
