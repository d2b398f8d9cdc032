# Loads each resource named in wanted.txt and all that Godot says it depends on, and prints what loaded.
extends SceneTree


func _init():
	var list = File.new()
	list.open("res://wanted.txt", File.READ)
	for path in list.get_as_text().split("\n", false):
		var loaded = {}
		gather(path, loaded)
		print("LOADED ", JSON.print([path, loaded]))
	quit()


func gather(path, loaded):
	if loaded.has(path):
		return
	var resource = load(path)
	loaded[path] = resource != null
	if resource is PackedScene:
		resource.instance().free()
	for dependency in ResourceLoader.get_dependencies(path):
		gather(dependency, loaded)
