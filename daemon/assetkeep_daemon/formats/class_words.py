"""The words by which artists name and file each class of asset."""

import re

SHADER_EXTENSIONS = re.compile(
    r".*shader(inc)?|cginc|compute|[hgw][lg]sl|metal|fx|osl|us[fh]|vert|frag|[vf]sh?"
)
SCORE_EXTENSIONS = ("mid", "midi", "mod", "xm", "it", "s3m")


def _classes(**words_of: str) -> dict[str, str]:
    return {
        word + ending: kind
        for kind, words in words_of.items()
        for word in words.split()
        for ending in ("", "es" if word.endswith(("s", "x", "ch", "sh")) else "s")
    }


IMAGES = _classes(
    preview="preview screenshot thumbnail promo mockup",
    tileset="tileset tilesheet tilemap autotile",
    spritesheet="spritesheet sheet atlas flipbook",
    tile="tile",
    ui="ui gui hud interface menu button btn cursor crosshair checkbox slider scrollbar joystick "
    "control healthbar progressbar ninepatch nineslice logo splash",
    icon="icon gameicon",
    skybox="skybox cubemap panorama skydome",
    hdri="hdri",
    background="background backdrop parallax bg",
    effect="effect particle vfx fx explosion",
    decal="decal",
    palette="palette colormap colourmap lut",
    font_page="font",
)
IMAGE_USES = _classes(
    texture="texture tex material skin uv pbr seamless model mesh meshes fbx obj gltf glb collada blend 3d",
    sprite="sprite 2d isometric pixelart",
)
_CAST = "character player hero heroes enemy enemies npc monster creature animal human people boss"
_ROLES = (
    "zombie skeleton goblin orc knight wizard mage warrior soldier robot alien man woman male female chr "
    "king queen astronaut pirate ninja barbarian rogue archer adventurer villager"
)
_CHARACTERS = f"{_CAST} {_ROLES}"
SPRITE_SUBJECTS = _classes(character=_CHARACTERS, item="item pickup powerup weapon loot collectible")

SOUNDS = _classes(
    music="music bgm ost soundtrack song theme jingle bpm",
    ambience="ambience ambiance ambient amb atmosphere atmo soundscape roomtone",
    voice="voice vo voiceover dialogue speech narration narrator announcer",
    sfx="sfx fx effect foley impact footstep",
)

MODEL_FOLDERS = _classes(
    # A folder of pirates holds pirates, but a pirate kit is mostly ships and palms.
    character=" ".join([_CAST, *(f"{role}s" for role in _ROLES.split())]),
    animation="animation",
    weapon="weapon gun",
    vehicle="vehicle car tank ship spaceship watercraft aircraft airplane",
    nature="nature foliage vegetation tree plant rock",
    building="building architecture",
    terrain="terrain",
    furniture="furniture",
    prop="prop environment",
)
MODELS = _classes(
    character=_CHARACTERS + " dog cat horse cow sheep pig wolf fox rabbit bear deer bird dragon spider",
    weapon="weapon gun pistol revolver rifle shotgun sniper machinegun launcher rocketlauncher grenade ammo "
    "sword dagger knife axe mace spear bow crossbow shield cannon turret blaster bullet arrow quiver wand "
    "katana scimitar staff",
    vehicle="vehicle car truck van bus taxi ambulance tractor train boat ship spaceship airplane aircraft "
    "helicopter bike bicycle motorcycle kart wagon cart submarine watercraft spacecraft",
    nature="tree bush shrub plant flower grass fern cactus palm mushroom rock boulder log stump",
    building="building house tower castle church hut wall floor roof ceiling door doorway window stair "
    "pillar column arch gate fence bridge",
    terrain="terrain ground cliff hill mountain island river road path platform tile hex",
    furniture="furniture table chair stool bench sofa couch bed desk shelf shelves bookcase cabinet wardrobe",
    prop="prop barrel crate box chest bottle coin key book torch lamp candle banner sign pot campfire mug",
)

SCENE_EXTENSIONS = {
    **dict.fromkeys(("unity", "umap", "tmx", "tmj", "world", "ldtk", "ldtkl"), "level"),
    **dict.fromkeys(("prefab", "tx", "tj"), "prefab"),
}
SCENES = _classes(level="level map world stage", ui="ui gui hud menu", prefab="prefab")
DOCUMENTS = _classes(license="license licence copying copyright eula credit attribution", readme="readme")

LONG_WORDS = sorted(
    {word for words in (IMAGES, IMAGE_USES, SOUNDS, MODEL_FOLDERS) for word in words if len(word) >= 7},
    key=len,
    reverse=True,
)
"""Safe to look for where words run together. A shorter one is not: projectiles are no tiles."""
