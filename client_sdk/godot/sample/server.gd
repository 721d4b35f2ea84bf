extends Node
## Moves the target, sends snapshots, and passes players' shots on to Hindsight.

const SOLDIER := preload("res://soldier.tscn")
const TICKS_PER_SNAPSHOT := 3
const STRAFE_SPEED := 5.0
const STRAFE_WIDTH := 6.0
const LANE_WIDTH := 1.5

var _players: Dictionary[int, Soldier] = {}
var _snapshot: PackedFloat64Array = []

@onready var _combat: HindsightMatch = $"../HindsightMatch"
@onready var _target: Soldier = $"../Target"
@onready var _client: Node = $"../Client"


func _ready() -> void:
	multiplayer.peer_connected.connect(_on_peer_connected)
	multiplayer.peer_disconnected.connect(_on_peer_disconnected)
	# The match runs on the server alone, so clients get none of its signals.
	_combat.ticked.connect(_on_ticked)
	_combat.hit.connect(_on_hit)
	_combat.cosmetics.connect(
		func(batch: Dictionary) -> void: _client.rpc(&"show_cosmetics", batch)
	)


func _physics_process(_delta: float) -> void:
	if not _combat.is_open:
		return
	var seconds := _combat.time_us / 1e6
	var x := pingpong(seconds * STRAFE_SPEED, STRAFE_WIDTH) - STRAFE_WIDTH / 2.0
	_snapshot = [x, seconds, 1.1 + sin(seconds * 2.0)]
	_target.pose(_snapshot[0], _snapshot[1], _snapshot[2])


@rpc("any_peer", "reliable")
func fire(origin: Vector3, direction: Vector3, stamp: PackedInt64Array) -> void:
	var player: Soldier = _players.get(multiplayer.get_remote_sender_id())
	if player != null:
		player.actor.fire("rifle", origin, direction, stamp)


func _on_ticked(time_us: int) -> void:
	if Engine.get_physics_frames() % TICKS_PER_SNAPSHOT == 0 and not _snapshot.is_empty():
		_client.rpc(&"add_snapshot", time_us, _snapshot)


func _on_hit(hit: HindsightHit) -> void:
	if hit.source == null:
		return
	var peer: Variant = _players.find_key(hit.source.body)
	if peer != null:
		var id: int = peer
		_client.rpc_id(id, &"confirm_hit", hit.zone, hit.damage)


func _on_peer_connected(peer: int) -> void:
	if not multiplayer.is_server():
		return
	var taken := _players.values().map(func(other: Soldier) -> float: return other.position.x)
	var lane := 0.0
	while lane in taken:
		lane += LANE_WIDTH
	var player: Soldier = SOLDIER.instantiate()
	add_sibling(player)
	player.pose(lane, 0.0, 1.1)
	_players[peer] = player
	_client.rpc_id(peer, &"take_lane", lane)


func _on_peer_disconnected(peer: int) -> void:
	if _players.has(peer):
		_players[peer].queue_free()
		_players.erase(peer)
