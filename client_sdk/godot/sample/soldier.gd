class_name Soldier
extends CharacterBody3D
## A body that the server and its clients pose from the same three numbers.

@onready var actor: HindsightActor = $HindsightActor
@onready var _animation: AnimationPlayer = $AnimationPlayer
@onready var _aim_target: Marker3D = $AimTarget


func pose(x: float, clip_seconds: float, aim_height: float) -> void:
	position.x = x
	_animation.pause()
	_animation.seek(fposmod(clip_seconds, _animation.get_animation(&"run").length), true)
	_aim_target.position.y = aim_height
