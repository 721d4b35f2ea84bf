extends Node3D
## A shooting range. Start it with `-- --serve [PORT]` for the server, and with
## `-- [HOST [PORT]]` for a player.

const DEFAULT_PORT := 24560


func _ready() -> void:
	var words := OS.get_cmdline_user_args()
	var host := words[0] if words.size() > 0 else "127.0.0.1"
	var port := words[1].to_int() if words.size() > 1 else DEFAULT_PORT
	var peer := ENetMultiplayerPeer.new()
	var error := peer.create_server(port) if host == "--serve" else peer.create_client(host, port)
	if error != OK:
		push_error("ENet cannot use port %d: %s" % [port, error_string(error)])
		get_tree().quit(1)
		return
	multiplayer.multiplayer_peer = peer
	if multiplayer.is_server():
		print("Serving on port ", peer.host.get_local_port())
