"""A glTF document's meshes and materials."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

import numpy as np

from assetkeep_daemon.formats.models.geometry import IDENTITY, MAX_NODES, skeleton
from assetkeep_daemon.formats.models.gltf_document import Document, Json, extension, local_matrix, normalised
from assetkeep_daemon.formats.models.textures import texture_from
from assetkeep_daemon.formats.models.voxels import cloud_meshes
from assetkeep_daemon.render.scene import BLACK, CLAY, Array, Material, Mesh, Scene, colour_of
from assetkeep_daemon.render.texture import Texture
from assetkeep_shared.errors import Unreadable

_POINTS, _TRIANGLES, _STRIP = 0, 4, 5
_GLASS_OPACITY = 0.4


def shown_meshes(document: Document, worlds: dict[int, Array]) -> list[tuple[Json, Array]]:
    nodes = document.all("nodes")
    shown = [(nodes[index], world) for index, world in worlds.items() if "mesh" in nodes[index]]
    return shown or [({"mesh": index}, IDENTITY) for index in range(len(document.all("meshes")))]


def copies_of(document: Document, node: Json, world: Array) -> list[Array]:
    instancing = extension(node, "EXT_mesh_gpu_instancing").get("attributes", {})
    columns = {
        key.lower(): document.accessor(index)[:MAX_NODES].tolist() for key, index in instancing.items()
    }
    copies = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    return [world @ local_matrix(copy) for copy in copies] or [world]


def joint_matrices(document: Document, skin_index: int, worlds: dict[int, Array]) -> Array:
    skin = document.json["skins"][skin_index]
    joints = np.array([worlds.get(joint, IDENTITY) for joint in skin["joints"]])
    if "inverseBindMatrices" in skin:
        binds = document.accessor(skin["inverseBindMatrices"])[: len(joints)]
        joints = joints @ binds.reshape(-1, 4, 4).transpose(0, 2, 1)
    return joints


def scene_of(document: Document) -> Scene:
    worlds, scene = document.worlds(), Scene()
    material = cache(partial(_material, document))
    still: dict[tuple[int, int], list[Mesh]] = {}
    for node, world in shown_meshes(document, worlds):
        joints = joint_matrices(document, node["skin"], worlds) if "skin" in node else None
        places = copies_of(document, node, world)
        for number, primitive in enumerate(document.json["meshes"][node["mesh"]]["primitives"]):
            if joints is not None and "JOINTS_0" in primitive["attributes"]:
                scene.add(_meshes(document, primitive, material, joints), name=node.get("name", ""))
                continue
            if (key := (node["mesh"], number)) not in still:
                still[key] = _meshes(document, primitive, material, None)
            for place in places:
                scene.add(still[key], place, node.get("name", ""))
    if not scene.meshes and document.all("animations"):
        nodes = document.all("nodes")
        scene.add(
            skeleton([(worlds[at], worlds[to]) for at in worlds for to in nodes[at].get("children", ())])
        )
    return scene


def _meshes(
    document: Document, primitive: Json, material_at: Callable[[int], Material], joints: Array | None
) -> list[Mesh]:
    mode = primitive.get("mode", _TRIANGLES)
    if "POSITION" not in primitive["attributes"] or _POINTS < mode < _TRIANGLES:
        return []
    attributes, indices = _attributes(document, primitive)
    positions, normals, colours = attributes["POSITION"], attributes.get("NORMAL"), attributes.get("COLOR_0")
    colours = None if colours is None else colours[:, :3]
    if mode == _POINTS:
        return cloud_meshes(positions, colours)
    if joints is not None:
        positions, normals = _posed(attributes, joints.astype(np.float32))
    material, uvs = CLAY if colours is None else Material(), None
    if "material" in primitive:
        material = material_at(primitive["material"])
        uvs = _uvs(attributes, document.json["materials"][primitive["material"]])
    return [Mesh(positions, _triangles(indices, mode), material, normals, uvs, colours)]


def _attributes(document: Document, primitive: Json) -> tuple[dict[str, Array], Array]:
    named = {name: index for name, index in primitive["attributes"].items() if name != "TANGENT"}
    if draco := extension(primitive, "KHR_draco_mesh_compression"):
        import DracoPy

        decoded = DracoPy.decode(bytes(document.view(draco["bufferView"])))
        accessors = document.json["accessors"]
        return {
            name: normalised(decoded.get_attribute_by_unique_id(number)["data"], accessors[named[name]])
            for name, number in draco["attributes"].items()
            if name in named
        }, np.ravel(getattr(decoded, "faces", ()))
    attributes = {name: document.accessor(index) for name, index in named.items()}
    if "indices" in primitive:
        return attributes, document.accessor(primitive["indices"])[:, 0]
    return attributes, np.arange(len(attributes["POSITION"]))


def _triangles(indices: Array, mode: int) -> Array:
    if mode == _TRIANGLES:
        return indices[: len(indices) // 3 * 3].reshape(-1, 3)
    first = np.arange(max(len(indices) - 2, 0))
    odd = first % 2
    corners = (
        (first, first + 1 + odd, first + 2 - odd) if mode == _STRIP else (first * 0, first + 1, first + 2)
    )
    return indices[np.stack(corners, axis=1)]


def _posed(attributes: dict[str, Array], joints: Array) -> tuple[Array, Array | None]:
    weights = attributes["WEIGHTS_0"] / np.maximum(attributes["WEIGHTS_0"].sum(axis=1, keepdims=True), 1e-9)
    blend = np.zeros((len(weights), 3, 4), np.float32)
    for numbers, shares in zip(attributes["JOINTS_0"].T.astype(np.intp), weights.T, strict=True):
        blend += joints[:, :3].take(numbers, axis=0, mode="clip") * shares[:, None, None]
    turn = partial(np.einsum, "nij,nj->ni", blend[:, :, :3])
    normals = attributes.get("NORMAL")
    return turn(attributes["POSITION"]) + blend[:, :, 3], None if normals is None else turn(normals)


def _base(material: Json) -> tuple[list[float], Json]:
    """The base colour, and the use of its texture."""
    if old := extension(material, "KHR_materials_pbrSpecularGlossiness"):
        return old.get("diffuseFactor", [1] * 4), old.get("diffuseTexture", {})
    surface = material.get("pbrMetallicRoughness", {})
    return surface.get("baseColorFactor", [1] * 4), surface.get("baseColorTexture", {})


def _uvs(attributes: dict[str, Array], material: Json) -> Array | None:
    """One set serves all of a material's maps: that of its base colour."""
    use = _base(material)[1] or material.get("emissiveTexture") or material.get("normalTexture", {})
    change = extension(use, "KHR_texture_transform")
    uvs = attributes.get(f"TEXCOORD_{change.get('texCoord', use.get('texCoord', 0))}")
    if uvs is None or not change:
        return uvs
    cos, sin = np.cos(change.get("rotation", 0)), np.sin(change.get("rotation", 0))
    changed: Array = (uvs * change.get("scale", (1, 1))) @ [[cos, -sin], [sin, cos]] + change.get(
        "offset", (0, 0)
    )
    return changed


def _material(document: Document, index: int) -> Material:
    given = document.json["materials"][index]
    surface = given.get("pbrMetallicRoughness", {})
    colour, colour_use = _base(given)
    colour_map = _texture(document, colour_use)
    packed_map = _texture(document, surface.get("metallicRoughnessTexture"))
    emission_map = _texture(document, given.get("emissiveTexture"))
    lost_emission = "emissiveTexture" in given and not emission_map
    material = Material(
        CLAY.colour if colour_use and not colour_map and min(colour[:3]) > 0.9 else colour_of(colour),
        colour_map,
        opacity=colour[3],
        alpha="cutout" if given.get("alphaMode") == "MASK" else "opaque",
        cutoff=given.get("alphaCutoff", 0.5),
        metallic=surface.get("metallicFactor", 1 if packed_map else 0),
        metallic_map=packed_map,
        metallic_channel=2,
        roughness=surface.get("roughnessFactor", 1),
        roughness_map=packed_map,
        roughness_channel=1,
        normal_map=_texture(document, given.get("normalTexture")),
        emission=BLACK if lost_emission else colour_of(given.get("emissiveFactor", BLACK)),
        emission_map=emission_map,
        unlit="KHR_materials_unlit" in given.get("extensions", {}) and colour_map is not None,
        two_sided=given.get("doubleSided", False),
        name=given.get("name", ""),
    )
    glass = extension(given, "KHR_materials_transmission")
    if glass.get("transmissionFactor", 0) > 0.5 and "transmissionTexture" not in glass:
        return replace(material, alpha="blend", opacity=_GLASS_OPACITY)
    return replace(material, alpha="blend") if given.get("alphaMode") == "BLEND" else material


def _texture(document: Document, use: Json | None) -> Texture | None:
    if use:
        with suppress(OSError, Unreadable, LookupError, ValueError):
            texture = document.json["textures"][use["index"]]
            for choice in (texture, *texture.get("extensions", {}).values()):
                if "source" in choice:
                    image = document.json["images"][choice["source"]]
                    data = (
                        document.linked(image["uri"])
                        if "uri" in image
                        else document.view(image["bufferView"])
                    )
                    if data and (found := texture_from(bytes(data))):
                        return found
    return None
