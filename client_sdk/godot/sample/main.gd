extends Node3D
## A shooting range. Start it with `-- --serve [PORT]` for the server, and with
## `-- --join HOST [PORT]`, or nothing, for a player.

const DEFAULT_PORT := 24560


func _ready() -> void:
	var words := OS.get_cmdline_user_args()
	var is_server := "--serve" in words
	var host := words[1] if words.size() > 1 and words[0] == "--join" else "127.0.0.1"
	var port := (
		words[-1].to_int() if words.size() > 1 and words[-1].is_valid_int() else DEFAULT_PORT
	)
	var peer := ENetMultiplayerPeer.new()
	var error := peer.create_server(port) if is_server else peer.create_client(host, port)
	if error != OK:
		push_error("ENet cannot use port %d: %s" % [port, error_string(error)])
		get_tree().quit(1)
		return
	multiplayer.multiplayer_peer = peer
	if multiplayer.is_server():
		print("Serving on port ", peer.host.get_local_port())
