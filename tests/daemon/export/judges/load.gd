# Loads each resource named in wanted.txt, and prints what it and all that it holds came from.
extends SceneTree


func _init():
	var list = File.new()
	list.open("res://wanted.txt", File.READ)
	for path in list.get_as_text().split("\n", false):
		var resource = load(path)
		var sources = {}
		if resource is PackedScene:
			var scene = resource.instance()
			gather(scene, sources, {})
			scene.free()
		elif resource:
			gather(resource, sources, {})
		print("LOADED ", JSON.print([path, resource != null, sources.keys()]))
	quit()


func gather(value, sources, seen):
	if not value is Object or seen.has(value):
		return
	seen[value] = true
	if value is Resource and value.resource_path and not "::" in value.resource_path:
		sources[value.resource_path] = true
	for property in value.get_property_list():
		if property.type == TYPE_OBJECT and property.usage & PROPERTY_USAGE_STORAGE:
			gather(value.get(property.name), sources, seen)
	if value is Node:
		for child in value.get_children():
			gather(child, sources, seen)
