extends Node
## Draws the target a little in the past, and fires at it with the time that it drew.

const MARK_SECONDS := 1.0
const MARK_RADIUS := 0.04

var shots := 0
var headshots := 0
## Of the picture that is on the screen.
var stamp := PackedInt64Array()

var _timeline := HindsightTimeline.new()

@onready var _server: Node = $"../Server"
@onready var _target: Soldier = $"../Target"
@onready var _camera: Camera3D = $"../Camera"
@onready var _status: Label = $"../Status"


func _ready() -> void:
	_status.text = "Waiting for a server. Start one with: godot --headless -- --serve"


func _process(_delta: float) -> void:
	var view := _timeline.view()
	if view == null:
		return
	var from: PackedFloat64Array = view.from
	var to: PackedFloat64Array = view.to
	_target.pose(
		lerpf(from[0], to[0], view.weight),
		lerpf(from[1], to[1], view.weight),
		lerpf(from[2], to[2], view.weight)
	)
	stamp = view.stamp


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click != null and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		shoot(_camera.project_ray_normal(click.position))


func shoot(direction: Vector3) -> void:
	if multiplayer.get_peers().is_empty() or multiplayer.is_server():
		return
	shots += 1
	_server.rpc_id(1, &"fire", _camera.global_position, direction, stamp)


@rpc("authority", "reliable")
func take_lane(x: float) -> void:
	_camera.position.x = x
	_status.text = "Click on the target's head."


@rpc("authority", "unreliable")
func add_snapshot(time_us: int, snapshot: PackedFloat64Array) -> void:
	_timeline.add(time_us, snapshot)


@rpc("authority", "reliable")
func confirm_hit(zone: String, damage: float) -> void:
	if zone == "Hit.Zone.Head":
		headshots += 1
	_status.text = "%s for %d. Headshots: %d of %d." % [zone, damage, headshots, shots]


@rpc("authority", "unreliable")
func show_cosmetics(batch: Dictionary) -> void:
	for shot in HindsightShot.all_in(batch):
		for impact in shot.impacts:
			var ball := SphereMesh.new()
			ball.radius = MARK_RADIUS
			ball.height = 2.0 * MARK_RADIUS
			var mark := MeshInstance3D.new()
			mark.mesh = ball
			mark.position = impact.point
			add_child(mark)
			get_tree().create_timer(MARK_SECONDS).timeout.connect(mark.queue_free)
