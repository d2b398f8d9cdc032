"""The meshes of a Blender file as they are stored. Of the modifiers, only Mirror is applied."""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np

from assetkeep_daemon.formats.base import Reference, Source
from assetkeep_daemon.formats.models import geometry
from assetkeep_daemon.formats.models.blend_file import BlendFile, Block, Item
from assetkeep_daemon.formats.models.geometry import IDENTITY
from assetkeep_daemon.formats.models.mentions import path_reference
from assetkeep_daemon.formats.models.polygons import Polygons
from assetkeep_daemon.formats.models.textures import classic_material, texture_from, texture_of
from assetkeep_daemon.render.scene import CLAY, Array, Material, Mesh, Scene, colour_of
from assetkeep_daemon.render.texture import Texture

_MESH_OBJECT, _HIDDEN_IN_RENDERS = 1, 4
_FROM_A_FILE = (1, 2, 3)
_ROTATION_ORDERS = ("XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX")
_PAIR_LAYER, _PAIR_ATTRIBUTE, _CORNER_DOMAIN = 49, 6, 3
_CURVES_AND_TEXT = (2, 3, 4, 5)
_MILD_MODIFIERS = ("Armature", "Bevel", "Decimate", "EdgeSplit", "Mirror", "Triangulate", "WeightedNormal")
_MAX_STEPS = 64


def path_field(item: Item) -> str:
    return "name" if item.has("name") else "filepath"


def file_of(item: Item) -> Reference | None:
    """None for what is packed in, generated or built in."""
    path = item.text(path_field(item))
    packed = item.number("packedfile") or any(item.chain("packedfiles"))
    if (
        packed
        or path in (b"", b"<builtin>")
        or (item.kind == "Image" and item.number("source") not in _FROM_A_FILE)
    ):
        return None
    return path_reference(path.removeprefix(b"//"))


def idle_images(file: BlendFile) -> set[Item]:
    """Those that no material uses, such as the photograph that the artist traced."""
    if not file.blocks[b"MA"]:
        return set()
    owners = [owner for code in (b"MA", b"WO", b"LA") for owner in file.named(code)]
    trees = [*file.named(b"NT"), *filter(None, (owner.follow("nodetree") for owner in owners))]
    used = {node.follow("id") for tree in trees for node in tree.chain("nodes")}
    return set(file.named(b"IM")) - used - {texture.follow("ima") for texture in file.named(b"TE")}


def is_plain(file: BlendFile) -> bool:
    """Whether the stored meshes are about all there is to see."""
    objects = file.named(b"OB")
    modifiers = {modifier.kind for item in objects for modifier in item.chain("modifiers")}
    others = any(item.number("type") in _CURVES_AND_TEXT or item.number("dup_group") for item in objects)
    return (
        not others and not file.blocks[b"LI"] and all(kind.startswith(_MILD_MODIFIERS) for kind in modifiers)
    )


def outline_of(file: BlendFile) -> Scene:
    return _scene(file, lambda _, polygons: polygons.outline())


def scene_of(file: BlendFile, source: Source) -> Scene:
    material = cache(partial(_material, source))

    def meshes(mesh: Item, polygons: Polygons) -> list[Mesh]:
        slots = mesh.target("mat")
        addresses = file.array(slots, "pointer")[: mesh.number("totcol")].tolist() if slots else []
        blocks = [file.block_at(address, mesh.block) for address in addresses]
        materials = [material(next(file.items(block))) if block else CLAY for block in blocks]
        # Before Blender 2.8, an image could be put straight on the faces.
        image = (face := mesh.follow("mtpoly")) and face.follow("tpage")
        is_bare = len(materials) < 2 and not any(each.colour_map for each in materials)
        if image and is_bare and (texture := _texture(source, image)):
            materials = [classic_material(CLAY.colour, texture, mapped=True)]
        return polygons.meshes(materials)

    return _scene(file, meshes)


def _scene(file: BlendFile, make: Callable[[Item, Polygons], list[Mesh]]) -> Scene:
    scene = Scene()
    made = cache(lambda mesh: make(mesh, polygons) if (polygons := _polygons(mesh)) else [])
    objects = file.named(b"OB")
    bone_shapes = {
        bone.follow("custom")
        for item in objects
        if (pose := item.follow("pose"))
        for bone in pose.chain("chanbase")
    }
    for item in objects:
        shown = not item.number("restrictflag") & _HIDDEN_IN_RENDERS and item not in bone_shapes
        if (
            shown
            and item.number("type") == _MESH_OBJECT
            and (mesh := item.follow("data"))
            and mesh.kind == "Mesh"
        ):
            world = geometry.Z_UP @ _world(item)
            for mirror in _mirrors(item):
                scene.add(made(mesh), world @ mirror)
    return scene


def _matrix(values: list[float]) -> Array:
    return np.array(values).reshape(4, 4).T


def _world(item: Item) -> Array:
    """Files before Blender 4.2 store the result; later ones only what it comes from."""
    if item.has("obmat"):
        return _matrix(item.values("obmat"))
    world = IDENTITY
    for _ in range(_MAX_STEPS):
        mode, (w, *axis) = item.number("rotmode"), item.values("quat")
        turn = (
            geometry.euler_rotation(np.degrees(item.values("rot")).tolist(), _ROTATION_ORDERS[mode - 1])
            if mode > 0
            else geometry.quaternion_rotation([*axis, w])
        )
        world = (
            geometry.translation(item.values("loc")) @ turn @ geometry.scaling(item.values("size")) @ world
        )
        if not (parent := item.follow("parent")):
            break
        world, item = _matrix(item.values("parentinv")) @ world, parent
    return world


def _mirrors(item: Item) -> list[Array]:
    axes = {
        axis
        for modifier in item.chain("modifiers")
        if modifier.kind == "MirrorModifierData"
        for axis in range(3)
        if modifier.number("flag") & 8 << axis
    }
    copies = [IDENTITY]
    for axis in sorted(axes):
        copies += [copy @ geometry.scaling(1 - 2 * IDENTITY[axis, :3]) for copy in copies]
    return copies


def _layers(mesh: Item) -> dict[bytes | str, Block]:
    """By name, and under "uv" the first set of texture coordinates."""
    layers: dict[bytes | str, Block] = {}
    for name in filter(mesh.has, ("vdata", "pdata", "ldata")):
        for layer in mesh.part(name).targets("layers"):
            if block := layer.target("data"):
                layers[layer.text("name")] = block
                if name == "ldata" and layer.number("type") == _PAIR_LAYER:
                    layers.setdefault("uv", block)
    for attribute in (
        mesh.part("attribute_storage").targets("dna_attributes") if mesh.has("attribute_storage") else []
    ):
        if (stored := attribute.follow("data")) and (block := stored.target("data")):
            layers[attribute.text("name")] = block
            if (attribute.number("data_type"), attribute.number("domain")) == (
                _PAIR_ATTRIBUTE,
                _CORNER_DOMAIN,
            ):
                layers.setdefault("uv", block)
    return layers


def _polygons(mesh: Item) -> Polygons | None:
    """Between Blender 3.4 and 4.0, one array after another moved from a structure into a named layer."""
    file, layers = mesh.file, _layers(mesh)

    def rows(layer: bytes | str, kind: str, width: int, pointer: str, field: str) -> Array | None:
        if layer in layers:
            return file.array(layers[layer], kind).reshape(-1, width)
        first = mesh.follow(pointer)
        return first.column(field) if first and first.has(field) else None

    positions = rows(b"position", "f4", 3, "mvert", "co")
    corners = rows(b".corner_vert", "i4", 1, "mloop", "v")
    slots = rows(b"material_index", "i4", 1, "mpoly", "mat_nr")
    uvs = rows("uv", "f4", 2, "mloopuv", "uv")
    offsets, faces = mesh.target("poly_offset_indices"), mesh.follow("mpoly")
    sizes = np.diff(file.array(offsets, "i4")) if offsets else faces.column("totloop") if faces else None
    if positions is None or corners is None or sizes is None:
        return None
    slots = slots.ravel() if slots is not None and len(slots) == len(sizes) else None
    uvs = geometry.flipped(uvs) if uvs is not None and len(uvs) == len(corners) else None
    return Polygons(positions, corners.ravel(), sizes.ravel(), slots, uvs=uvs)


def _material(source: Source, material: Item) -> Material:
    colour = [material.number(channel) for channel in "rgb"] if material.has("r") else list(CLAY.colour)
    tree = (
        material.follow("nodetree") if material.number("use_nodes") or material.file.version >= 500 else None
    )
    image = None
    if tree and (socket := next(_colour_sockets(tree), None)):
        # Older files store the value as bare bytes, with no structure named.
        if value := socket.target("default_value"):
            colour = material.file.array(value, "f4").tolist()
        image = _image_behind(tree, socket)
    elif (slot := material.follow("mtex")) and (old_texture := slot.follow("tex")):
        image = old_texture.follow("ima")
    return classic_material(
        colour_of(colour), _texture(source, image) if image else None, mapped=image is not None
    )


def _colour_sockets(tree: Item) -> Iterator[Item]:
    for node in tree.chain("nodes"):
        if node.text("idname") in (
            b"ShaderNodeBsdfPrincipled",
            b"ShaderNodeBsdfDiffuse",
            b"ShaderNodeEmission",
        ):
            yield from (
                socket for socket in node.chain("inputs") if socket.text("name") in (b"Base Color", b"Color")
            )


def _image_behind(tree: Item, socket: Item) -> Item | None:
    feeding = {link.follow("tosock"): link.follow("fromnode") for link in tree.chain("links")}
    sockets = [socket]
    for candidate in sockets:
        if node := feeding.pop(candidate, None):
            if (image := node.follow("id")) and image.kind == "Image":
                return image
            sockets += node.chain("inputs")
    return None


def _texture(source: Source, image: Item) -> Texture | None:
    if reference := file_of(image):
        return texture_of(source.follow(reference))
    packed = next(image.chain("packedfiles"), image).follow("packedfile")
    block = packed.target("data") if packed else None
    return texture_from(image.file.array(block, "u1").tobytes()) if block else None
