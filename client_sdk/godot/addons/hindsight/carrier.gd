class_name HindsightCarrier
extends HindsightObstacle
## Makes its parent a lift, a train or another obstacle that actors ride.
##
## A rider's shots meet all that is aboard where the carrier is now, however fast it goes.

## Actors ride while their bodies are in this area. If unset, set [member HindsightActor.carrier].
@export var deck: Area3D


func _ready() -> void:
	if deck != null:
		deck.body_entered.connect(_on_boarded)
		deck.body_exited.connect(_on_left)


func _on_boarded(other: Node3D) -> void:
	var rider := HindsightActor.of_body(other)
	# Two carriers that touch must not each ride the other.
	if rider != null and not rider is HindsightCarrier:
		rider.carrier = self


func _on_left(other: Node3D) -> void:
	var rider := HindsightActor.of_body(other)
	if rider != null and rider.carrier == self:
		rider.carrier = null
