extends SceneTree
## The sample's client, with a player who aims at the middle of the head on its screen.
## Its arguments are the sample's.

const Parts := preload("parts.gd")
const SECONDS_BETWEEN_SHOTS := 0.06

var _main: Node


func _initialize():
	_main = load("res://main.tscn").instantiate()
	root.add_child(_main)
	await process_frame
	while _main.get_node("Client").stamp.is_empty():
		await process_frame
	await create_timer(2.0).timeout
	print("stamped: ", await _play(200, true))
	print("unstamped: ", await _play(50, false))
	var server = get_multiplayer().multiplayer_peer.get_peer(1)
	print("round trip: ", server.get_statistic(ENetPacketPeer.PEER_ROUND_TRIP_TIME))
	quit()


func _play(shots, is_stamped):
	var client = _main.get_node("Client")
	client.headshots = 0
	for i in shots:
		await create_timer(SECONDS_BETWEEN_SHOTS).timeout
		# As with a click, the last frame has been drawn and the next has not begun.
		await process_frame
		if not is_stamped:
			client.stamp = PackedInt64Array()
		var head = Parts.head_of(_main.get_node("Target")).global_position
		client.shoot(head - _main.get_node("Camera").global_position)
	await create_timer(1.5).timeout
	return client.headshots
