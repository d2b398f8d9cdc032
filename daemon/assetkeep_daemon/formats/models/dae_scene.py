"""A COLLADA document's meshes and materials."""

from collections.abc import Iterator
from functools import cache
from xml.etree.ElementTree import Element, fromstring

import numpy as np

from assetkeep_daemon.formats.base import Source
from assetkeep_daemon.formats.models import geometry
from assetkeep_daemon.formats.models.geometry import IDENTITY, flipped, numbers
from assetkeep_daemon.formats.models.mentions import uri_reference
from assetkeep_daemon.formats.models.polygons import Polygons
from assetkeep_daemon.formats.models.textures import classic_material, texture_of, vertex_paint
from assetkeep_daemon.render.scene import BLACK, CLAY, Array, Colour, Material, Scene, colour_of
from assetkeep_daemon.render.texture import Texture
from assetkeep_shared.errors import Unreadable

_UPRIGHT = {"Z_UP": geometry.Z_UP, "X_UP": geometry.rotation((0, 0, 1), 90)}
_NOTHING = Element("")


def _numbers(element: Element | None, dtype: type = np.float64) -> Array:
    # Some exporters write decimals as their user's language does.
    return numbers(("" if element is None else element.text or "").replace(",", "."), dtype)


class Document:
    def __init__(self, data: bytes, source: Source) -> None:
        self.root, self._source = fromstring(data), source
        self._by_id: dict[str, Element] = {}
        for element in self.root.iter():
            element.tag = element.tag.rpartition("}")[2]
            if name := element.get("id"):
                self._by_id.setdefault(name, element)
        if self.root.tag != "COLLADA":
            raise Unreadable("It is not a COLLADA file.")
        self._srgb = "Blender" not in self.root.findtext("asset/contributor/authoring_tool", "")

    def scene(self, *, detailed: bool) -> Scene:
        scene = Scene()
        parts, material = cache(lambda mesh: list(self._parts(mesh, detailed))), cache(self._material)
        for instance, mesh, world in self._instances():
            bound = {use.get("symbol"): use.get("target") for use in instance.iter("instance_material")}
            for symbol, polygons in parts(mesh):
                if detailed:
                    meshes = polygons.meshes([material(self._at(bound.get(symbol, symbol)))])
                    scene.add(map(vertex_paint, meshes), world)
                else:
                    scene.add(polygons.outline(), world)
        return scene

    def _at(self, url: str | None) -> Element:
        return self._by_id.get((url or "").removeprefix("#"), _NOTHING)

    def _linked(self, element: Element, path: str, attribute: str = "url") -> Element:
        link = element.find(path)
        return _NOTHING if link is None else self._at(link.get(attribute))

    def _instances(self) -> Iterator[tuple[Element, Element, Array]]:
        unit = self.root.find("asset/unit")
        metres = 1.0 if unit is None else float(unit.get("meter", "1").replace(",", "."))
        base = geometry.scaling([metres] * 3) @ _UPRIGHT.get(
            self.root.findtext("asset/up_axis", "").strip(), IDENTITY
        )
        shown = self._linked(self.root, "scene/instance_visual_scene")
        roots = list(self.root.iter("visual_scene"))[:1] if shown is _NOTHING else [shown]
        for node, world in geometry.placed(roots, self._children, _local_matrix, base):
            for instance in node.findall("instance_geometry"):
                yield instance, self._at(instance.get("url")), world
            for instance in node.findall("instance_controller"):
                controller = self._at(instance.get("url"))
                mesh = self._linked(controller, "*[@source]", "source")
                if mesh.tag == "controller":
                    mesh = self._linked(mesh, "morph", "source")
                # A skin in its bind pose stands where this matrix puts it, whatever its node says.
                bind = _numbers(controller.find("skin/bind_shape_matrix"))
                yield instance, mesh, base @ bind.reshape(4, 4) if len(bind) == 16 else world

    def _children(self, node: Element) -> list[Element]:
        return node.findall("node") + [self._at(link.get("url")) for link in node.findall("instance_node")]

    def _parts(self, shape: Element, detailed: bool) -> Iterator[tuple[str | None, Polygons]]:
        rows = cache(self._rows)
        for part in shape.findall("mesh/*"):
            if part.tag not in ("triangles", "polylist", "polygons", "trifans"):
                continue
            inputs = {}
            for given in reversed(part.findall("input")):
                shared = (
                    self._at(given.get("source")).findall("input")
                    if given.get("semantic") == "VERTEX"
                    else []
                )
                for one in shared or [given]:
                    inputs[one.get("semantic")] = self._at(one.get("source")), int(given.get("offset", 0))
            stride = 1 + max(int(given.get("offset", 0)) for given in part.findall("input"))
            lists = [_numbers(corners, np.int64).reshape(-1, stride) for corners in part.iter("p")]
            if not sum(map(len, lists)):
                continue
            corners = np.concatenate(lists)
            sizes = np.array([len(face) for face in lists])
            if part.tag == "triangles":
                sizes = np.full(len(corners) // 3, 3)
            elif part.tag == "polylist":
                sizes = _numbers(part.find("vcount"), np.int64)
            positions, offset = inputs["POSITION"]
            normals, uvs, colours = (
                rows(inputs[name][0]).take(corners[:, inputs[name][1]], axis=0, mode="clip")[:, :3]
                if detailed and name in inputs and len(rows(inputs[name][0]))
                else None
                for name in ("NORMAL", "TEXCOORD", "COLOR")
            )
            uvs = None if uvs is None else flipped(uvs)
            yield (
                part.get("material"),
                Polygons(rows(positions), corners[:, offset], sizes, None, normals, uvs, colours),
            )

    def _rows(self, source: Element) -> Array:
        accessor = source.find("technique_common/accessor")
        stride = 3 if accessor is None else int(accessor.get("stride", 1))
        return _numbers(source.find("float_array"), np.float32).reshape(-1, stride)

    def _material(self, material: Element) -> Material:
        effect = self._linked(material, "instance_effect")
        shader = effect.find("profile_COMMON/technique/*[diffuse]")
        slot = "diffuse"
        if shader is None:
            shader, slot = effect.find("profile_COMMON/technique/constant"), "emission"
        if shader is None:
            return CLAY

        def colour(name: str, default: Colour) -> Colour:
            values = _numbers(shader.find(f"{name}/color"))
            return colour_of(values, srgb=self._srgb) if len(values) >= 3 else default

        use = shader.find(f"{slot}/texture")
        see_through = _numbers(shader.find("transparent[@opaque='A_ONE']/color"))
        return classic_material(
            colour(slot, CLAY.colour),
            None if use is None else self._texture(effect, use.get("texture", "")),
            mapped=use is not None,
            opacity=see_through[3] if len(see_through) == 4 else 1,
            emission=BLACK if slot == "emission" else colour("emission", BLACK),
        )

    def _texture(self, effect: Element, name: str) -> Texture | None:
        """The name may lead through a sampler and a surface before it reaches the image."""
        parameters = {parameter.get("sid"): parameter for parameter in effect.iter("newparam")}
        while (parameter := parameters.pop(name, None)) is not None:
            direct = parameter.find("sampler2D/instance_image")
            name = parameter.findtext("sampler2D/source") or parameter.findtext("surface/init_from", "")
            name = name.strip() if direct is None else direct.get("url", "")
        image = self._at(name)
        uri = image.findtext("init_from/ref") or image.findtext("init_from", "")
        return texture_of(self._source.follow(uri_reference(uri.strip())))


def _local_matrix(node: Element) -> Array:
    matrix = IDENTITY
    for step in node:
        if step.tag == "matrix":
            matrix = matrix @ _numbers(step).reshape(4, 4)
        elif step.tag == "translate":
            matrix = matrix @ geometry.translation(_numbers(step))
        elif step.tag == "scale":
            matrix = matrix @ geometry.scaling(_numbers(step))
        elif step.tag == "rotate":
            *axis, degrees = _numbers(step)
            matrix = matrix @ geometry.rotation(axis, degrees)
    return matrix
