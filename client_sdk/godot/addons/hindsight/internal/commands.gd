## The commands that wait for the end of the tick.

const Link := preload("link.gd")
const Wire := preload("wire.gd")

## Stands for a round trip that is not known, and leaves the rewind window as the only limit.
const UNKNOWN_ROUND_TRIP_MS := 1000.0
## A name that a player sent must not make the frame too large for a service to take.
const MOST_BYTES := 32_768
const US_PER_MS := 1000

var _last_id := 0
var _waiting: Array[Dictionary] = []
# The carriers of the shots that are in a carrier's space, by the command's id.
var _aboard: Dictionary[int, WeakRef] = {}


## Returns the command's id.
func add(fields: Dictionary, actor_id: int, stamp: PackedInt64Array, latency: Dictionary) -> int:
	_last_id += 1
	var command := fields.duplicate(true)
	command["id"] = _last_id
	command["actor_id"] = actor_id
	if stamp.size() >= 1:
		command["client_time_us"] = stamp[0]
	if not latency.is_empty():
		command["latency"] = latency
	if stamp.size() >= 3:
		command["drawn_between"] = {"from_us": stamp[1], "to_us": stamp[2]}
	_waiting.append(command)
	return _last_id


func put_last_aboard(carrier: HindsightCarrier) -> void:
	_aboard[_last_id] = weakref(carrier)


func clear() -> void:
	_waiting = []
	_aboard.clear()


## Returns a Verdict message for each that could not be sent. The others are not held up by it.
func add_to_frame(link: Link) -> Array[Dictionary]:
	var refused: Array[Dictionary] = []
	for command in _waiting:
		var id := Wire.integer(command, "id")
		if _aboard.has(id):
			_convert_to_world(Wire.part(command, "fire"), _aboard[id])
		var fault := "the command is over %d bytes" % MOST_BYTES
		if var_to_bytes(command).size() <= MOST_BYTES:
			link.add({"commands": [command]})
			fault = link.error
		if not fault.is_empty():
			refused.append({"command_id": id, "outcome": "OUTCOME_MALFORMED", "detail": fault})
	clear()
	return refused


## A Latency message, from the server's own figures. In an RPC, it is that of the sender.
static func latency_of(actor: HindsightActor, interpolation_delay_ms: float) -> Dictionary:
	var round_trip_ms := actor.round_trip_ms
	var enet := actor.multiplayer.multiplayer_peer as ENetMultiplayerPeer
	var sender := actor.multiplayer.get_remote_sender_id()
	if round_trip_ms < 0.0 and enet != null and sender in actor.multiplayer.get_peers():
		round_trip_ms = enet.get_peer(sender).get_statistic(ENetPacketPeer.PEER_ROUND_TRIP_TIME)
	if round_trip_ms < 0.0:
		round_trip_ms = UNKNOWN_ROUND_TRIP_MS
	var tick_ms := 1000.0 / Engine.physics_ticks_per_second
	return {
		"rtt_us": roundi((round_trip_ms + tick_ms) * US_PER_MS),
		"interp_delay_us": roundi(interpolation_delay_ms * US_PER_MS),
	}


static func _convert_to_world(fire: Dictionary, ridden: WeakRef) -> void:
	var carrier: HindsightCarrier = ridden.get_ref()
	var origin: Vector3 = fire["origin"]
	var direction: Vector3 = fire["direction"]
	if carrier == null or not carrier.is_inside_tree():
		# It has no place in the world now, and is refused as malformed.
		fire["direction"] = Vector3.ZERO
		return
	fire["origin"] = carrier.body.global_transform * origin
	fire["direction"] = carrier.body.global_basis * direction
