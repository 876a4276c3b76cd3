"""The generated actor's body under the hierarchies and names of the usual rigs, so that the right answers are known.

A scheme is lines of `parent > name@place > name@place`. A line with a $ stands for both sides, and a star
marks the joint that should get its place's role. Each place rides on one of the actor's joints; a minus sign puts a
single joint on the right.
"""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from amble import Clip, Skeleton
from amble.generated.actor import generated_take
from amble.motion import rotations as quat

# The actor's joint that carries each place, and where it is from there on the left side.
PLACES = {
    "hips": ("Hips", 0, 0, 0),
    "lap": ("Hips", 0, -0.01, 0.01),
    "spine": ("Spine", 0, 0, 0),
    "ribs": ("Spine1", 0, 0, 0),
    "chest": ("Spine2", 0, 0, 0),
    "neck": ("Neck", 0, 0, 0),
    "throat": ("Neck", 0, 0.04, 0),
    "head": ("Head", 0, 0, 0),
    "crown": ("Head", 0, 0.19, 0),
    "jaw": ("Head", 0, 0.01, 0.03),
    "eye": ("Head", 0.03, 0.08, 0.08),
    "breast": ("Spine2", 0.08, 0, 0.08),
    "flank": ("Hips", 1e-9, 0, 0),
    "shoulder": ("{}Shoulder", 0, 0, 0),
    "upper_arm": ("{}Arm", 0, 0, 0),
    "biceps": ("{}Arm", 0.145, 0, 0),
    "forearm": ("{}ForeArm", 0, 0, 0),
    "cuff": ("{}ForeArm", 0.16, 0, 0),
    "hand": ("{}Hand", 0, 0, 0),
    "palm": ("{}Hand", 0.08, 0, 0),
    "thigh": ("{}UpLeg", 0, 0, 0),
    "quad": ("{}UpLeg", 0, -0.21, 0),
    "hem": ("{}UpLeg", 0, -0.4, 0.1),
    "shin": ("{}Leg", 0, 0, 0),
    "calf": ("{}Leg", 0, -0.21, 0),
    "pole": ("{}Leg", 0, 0, 0.5),
    "foot": ("{}Foot", 0, 0, 0),
    "heel": ("{}Foot", 0, -0.07, -0.05),
    "arch": ("{}Foot", 0, -0.02, 0.03),
    "toe": ("{}ToeBase", 0, 0, 0),
    "tiptoe": ("{}ToeBase", 0, 0, 0.065),
}
FINGERS = ("thumb", "index", "middle", "ring", "little")
for _joint, _along in enumerate((0.03, 0.09, 0.13, 0.16, 0.18)):
    for _finger, _across, _size in zip(FINGERS[1:], (0.03, 0.01, -0.01, -0.03), (1, 1.05, 0.97, 0.86), strict=True):
        PLACES[f"{_finger}{_joint}"] = ("{}Hand", _along * _size, 0, _across)
    PLACES[f"thumb{_joint}"] = ("{}Hand", 0.024 * _joint, -0.01 * _joint, 0.0207 * _joint)


def _hand(parent, pattern, words, joints=(1, 2, 3)):
    """`pattern` has # for the finger's word and % for the joint's number."""
    return "".join(
        f"\n{parent}"
        + "".join(
            f" > {pattern.replace('#', word).replace('%', str(joint))}@{finger}{joint}"
            for joint in joints
            if joint or finger != "thumb"
        )
        for finger, word in zip(FINGERS, words.split(), strict=True)
    )


_RIGIFY_SPINE = """root@ground > DEF-spine@hips* > DEF-spine.001@spine* > DEF-spine.002@ribs > DEF-spine.003@chest*
    DEF-spine.003 > DEF-spine.004@neck* > DEF-spine.005@throat > DEF-spine.006@head*"""
_RIGIFY_ARM = """DEF-upper_arm.$@upper_arm* > DEF-upper_arm.$.001@biceps > DEF-forearm.$@forearm*
    DEF-forearm.$ > DEF-forearm.$.001@cuff > DEF-hand.$@hand*""" + _hand(
    "DEF-hand.$", "DEF-#.0%.$", "thumb f_index f_middle f_ring f_pinky"
)
_RIGIFY_LEG = """DEF-thigh.$@thigh* > DEF-thigh.$.001@quad > DEF-shin.$@shin* > DEF-shin.$.001@calf
    DEF-shin.$.001 > DEF-foot.$@foot* > DEF-toe.$@toe*"""

# The words for the two sides, which stand in for $, and the hierarchy.
SCHEMES = {
    "mixamo": (
        ("mixamorig:Left", "mixamorig:Right"),
        """mixamorig:Hips@hips* > mixamorig:Spine@spine* > mixamorig:Spine1@ribs > mixamorig:Spine2@chest*
        mixamorig:Spine2 > mixamorig:Neck@neck* > mixamorig:Head@head* > mixamorig:HeadTop_End@crown
        mixamorig:Spine2 > $Shoulder@shoulder* > $Arm@upper_arm* > $ForeArm@forearm* > $Hand@hand*
        mixamorig:Hips > $UpLeg@thigh* > $Leg@shin* > $Foot@foot* > $ToeBase@toe* > $Toe_End@tiptoe"""
        + _hand("$Hand", "$Hand#%", "Thumb Index Middle Ring Pinky", (1, 2, 3, 4)),
    ),
    "unreal": (
        ("l", "r"),
        """root@ground > pelvis@hips* > spine_01@spine* > spine_02@ribs > spine_03@chest* > neck_01@neck*
        neck_01 > neck_02@throat > head@head*
        spine_03 > clavicle_$@shoulder* > upperarm_$@upper_arm* > lowerarm_$@forearm* > hand_$@hand*
        upperarm_$ > upperarm_twist_01_$@biceps
        lowerarm_$ > lowerarm_twist_01_$@cuff
        pelvis > thigh_$@thigh* > calf_$@shin* > foot_$@foot* > ball_$@toe*
        thigh_$ > thigh_twist_01_$@quad
        calf_$ > calf_twist_01_$@calf
        root > ik_foot_root@ground
        ik_foot_root > ik_foot_$@foot
        root > ik_hand_root@ground > ik_hand_gun@-hand
        ik_hand_gun > ik_hand_$@hand
        hand_r > weapon_socket@-palm"""
        + _hand("hand_$", "#_0%_$", "thumb index middle ring pinky", (0, 1, 2, 3)).replace("_00_", "_metacarpal_"),
    ),
    "unity": (
        ("Left", "Right"),
        """Reference@ground > Hips@hips* > Spine@spine* > Chest@ribs > UpperChest@chest* > Neck@neck* > Head@head*
        Head > Jaw@jaw
        Head > $Eye@eye
        UpperChest > $Shoulder@shoulder* > $UpperArm@upper_arm* > $LowerArm@forearm* > $Hand@hand*
        Hips > $UpperLeg@thigh* > $LowerLeg@shin* > $Foot@foot* > $Toes@toe*"""
        + _hand("$Hand", "$#%", "Thumb Index Middle Ring Little")
        .replace("1@", "Proximal@")
        .replace("2@", "Intermediate@")
        .replace("3@", "Distal@"),
    ),
    "rigify, deform bones only": (
        ("L", "R"),
        f"""{_RIGIFY_SPINE}
        root > DEF-pelvis.$@flank
        root > {_RIGIFY_LEG}
        root > DEF-shoulder.$@shoulder*
        root > DEF-breast.$@breast
        root > {_RIGIFY_ARM}""",
    ),
    "rigify, every bone": (
        ("L", "R"),
        f"""root@ground > MCH-torso.parent@ground > torso@spine > hips@lap > spine_fk@hips > ORG-spine@hips
        torso > chest@ribs > ORG-spine.003@chest > neck@neck > head@head
        {_RIGIFY_SPINE.replace("@ground", "")}
        root > foot_ik.$@foot > foot_heel_ik.$@heel
        root > thigh_ik_target.$@pole
        ORG-spine > ORG-thigh.$@thigh > ORG-shin.$@shin > ORG-foot.$@foot > ORG-toe.$@toe
        ORG-spine > thigh_fk.$@thigh > shin_fk.$@shin > foot_fk.$@foot
        ORG-spine > {_RIGIFY_LEG}
        ORG-spine.003 > shoulder.$@shoulder > ORG-shoulder.$@shoulder > DEF-shoulder.$@shoulder*
        ORG-shoulder.$ > ORG-upper_arm.$@upper_arm > ORG-forearm.$@forearm > ORG-hand.$@hand
        ORG-shoulder.$ > {_RIGIFY_ARM}""",
    ),
    "rigify metarig": (
        ("L", "R"),
        """spine@hips* > spine.001@spine* > spine.002@ribs > spine.003@chest* > spine.004@neck* > spine.005@throat
        spine.005 > spine.006@head*
        spine.003 > shoulder.$@shoulder* > upper_arm.$@upper_arm* > forearm.$@forearm* > hand.$@hand*
        spine.003 > breast.$@breast
        spine > pelvis.$@flank
        spine > thigh.$@thigh* > shin.$@shin* > foot.$@foot* > toe.$@toe*
        foot.$ > heel.02.$@heel""",
    ),
    "biped": (
        ("Bip001 L", "Bip001 R"),
        """Bip001@hips > Bip001 Footsteps@ground
        Bip001 > Bip001 Pelvis@hips* > Bip001 Spine@spine* > Bip001 Spine1@ribs > Bip001 Spine2@chest*
        Bip001 Spine2 > Bip001 Neck@neck* > Bip001 Head@head* > Bip001 HeadNub@crown
        Bip001 Neck > $ Clavicle@shoulder* > $ UpperArm@upper_arm* > $ Forearm@forearm* > $ Hand@hand*
        $ UpperArm > $ ForeTwist@forearm > $ ForeTwist1@cuff
        Bip001 Spine > $ Thigh@thigh* > $ Calf@shin* > $ Foot@foot* > $ Toe0@toe* > $ Toe0Nub@tiptoe"""
        + re.sub(
            r"(\d)([1-4])@",
            lambda found: found[1] + ("", "1", "2", "Nub")[int(found[2]) - 1] + "@",
            _hand("$ Hand", "$ Finger#%", "0 1 2 3 4", (1, 2, 3, 4)),
        ),
    ),
    "daz genesis 8": (
        ("l", "r"),
        """Genesis8Female@ground > hip@hips* > abdomenLower@spine* > abdomenUpper@ribs > chestUpper@chest*
        chestUpper > neckLower@neck* > neckUpper@throat > head@head* > lowerJaw@jaw
        head > $Eye@eye
        abdomenUpper > $Pectoral@breast
        chestUpper > $Collar@shoulder* > $ShldrBend@upper_arm* > $ShldrTwist@biceps > $ForearmBend@forearm*
        $ForearmBend > $ForearmTwist@cuff > $Hand@hand*
        hip > pelvis@lap
        pelvis > $ThighBend@thigh* > $ThighTwist@quad > $Shin@shin* > $Foot@foot* > $Metatarsals@arch > $Toe@toe*
        $Foot > $Heel@heel
        $Toe > $BigToe@tiptoe"""
        + re.sub(r"\$\w+0@(\w+)", r"$Carpal\1@\1", _hand("$Hand", "$#%", "Thumb Index Mid Ring Pinky", range(4))),
    ),
    "cmu": (
        ("l", "r"),
        """root@hips* > lowerback@spine* > upperback@ribs > thorax@chest* > lowerneck@neck* > upperneck@throat
        upperneck > head@head*
        thorax > $clavicle@shoulder* > $humerus@upper_arm* > $radius@forearm* > $wrist@cuff > $hand@hand*
        $hand > $fingers@palm
        $wrist > $thumb@hand
        root > $hipjoint@flank > $femur@thigh* > $tibia@shin* > $foot@foot* > $toes@toe*""",
    ),
    "vrm": (
        ("J_Bip_L", "J_Bip_R"),
        """Root@ground > J_Bip_C_Hips@hips* > J_Bip_C_Spine@spine* > J_Bip_C_Chest@ribs > J_Bip_C_UpperChest@chest*
        J_Bip_C_UpperChest > J_Bip_C_Neck@neck* > J_Bip_C_Head@head* > J_Sec_Hair1_01@crown
        J_Bip_C_UpperChest > $_Shoulder@shoulder* > $_UpperArm@upper_arm* > $_LowerArm@forearm* > $_Hand@hand*
        J_Bip_C_Hips > $_UpperLeg@thigh* > $_LowerLeg@shin* > $_Foot@foot* > $_ToeBase@toe*
        $_UpperLeg > $_Sec_SkirtFront_01@thigh > $_Sec_SkirtFront_02@quad > $_Sec_SkirtFront_end@hem"""
        + _hand("$_Hand", "$_#%", "Thumb Index Middle Ring Little"),
    ),
    "smpl": (
        ("left", "right"),
        """pelvis@hips* > spine1@spine* > spine2@ribs > spine3@chest* > neck@neck* > head@head*
        spine3 > $_collar@shoulder* > $_shoulder@upper_arm* > $_elbow@forearm* > $_wrist@hand* > $_hand@palm
        pelvis > $_hip@thigh* > $_knee@shin* > $_ankle@foot* > $_foot@toe*""",
    ),
    "character creator": (
        ("CC_Base_L", "CC_Base_R"),
        """CC_Base_BoneRoot@ground > CC_Base_Hip@hips* > CC_Base_Waist@spine* > CC_Base_Spine01@ribs
        CC_Base_Spine01 > CC_Base_Spine02@chest* > CC_Base_NeckTwist01@neck* > CC_Base_NeckTwist02@throat
        CC_Base_NeckTwist02 > CC_Base_Head@head*
        CC_Base_Spine02 > $_Clavicle@shoulder* > $_Upperarm@upper_arm* > $_Forearm@forearm* > $_Hand@hand*
        $_Forearm > $_ElbowShareBone@forearm
        CC_Base_Hip > CC_Base_Pelvis@lap
        CC_Base_Pelvis > $_Thigh@thigh* > $_Calf@shin* > $_Foot@foot* > $_ToeBase@toe* > $_BigToe1@tiptoe
        $_Thigh > $_ThighTwist01@thigh > $_ThighTwist02@quad
        $_Calf > $_KneeShareBone@shin""",
    ),
}


@dataclass
class Humanoid:
    clip: Clip
    roles: dict
    mirror: np.ndarray
    places: list
    """Each joint's place and side."""


@cache
def actor(take="walk_arcs", frames=360):
    return generated_take(take).clip[60 : 60 + frames : 2]


def humanoid(scheme, *, source=None, axes="random", rest="A", rename=None):
    """The actor's motion on this scheme. Bone `axes` are "world" or "random", and `rest` is "T" or "A"."""
    source = source or actor()
    names, parents, places, roles, mirror = _parse(*SCHEMES[scheme])
    turns = quat.identity(len(names))
    if axes == "random":
        turns = quat.unit(np.random.default_rng(len(names)).normal(size=(len(names), 4)))
    blank = Skeleton(names, parents, np.zeros((len(names), 3)))
    rest_rotations, offsets = _follow(blank, places, turns, _rest_pose(source.skeleton, rest))
    names = [rename(name, joint) for joint, name in enumerate(names)] if rename else names
    skeleton = Skeleton(names, parents, offsets[0], rest_rotations[0])
    clip = Clip(skeleton, *_follow(blank, places, turns, source), fps=source.fps, name=source.name)
    return Humanoid(clip, roles, mirror, places)


def nameless(name, joint):
    return f"Bone.{joint:03}"


def _parse(side_words, text):
    names, parents, places, roles, twins = [], [], [], {}, {}
    for line in text.splitlines():
        for side, word in zip(("left", "right"), side_words, strict=True) if "$" in line else [("left", "")]:
            parent = -1
            for link in line.split(">"):
                pattern, _, place = link.strip().partition("@")
                name = pattern.replace("$", word)
                if place:
                    twins.setdefault(pattern, []).append(len(names))
                    if place.endswith("*"):
                        roles[f"{side}_{place[:-1]}" if word else place[:-1]] = len(names)
                    names.append(name)
                    parents.append(parent)
                    places.append((place.strip("*-"), "right" if place.startswith("-") else side))
                parent = names.index(name)
    mirror = np.arange(len(names))
    for joints in twins.values():
        mirror[joints] = joints[::-1]
    return names, parents, places, roles, mirror


def _rest_pose(skeleton, kind):
    rotations = quat.identity(1, len(skeleton))
    for side, sign in (("Left", 1), ("Right", -1)) if kind == "A" else ():
        rotations[0, skeleton.index(f"{side}Arm")] = quat.from_rotation_vector(np.array([0, 0, -0.85 * sign]))
        rotations[0, skeleton.index(f"{side}ForeArm")] = quat.from_rotation_vector(np.array([0, -0.5 * sign, 0]))
    return Clip(skeleton, rotations, fps=30)


def _follow(skeleton, places, turns, source):
    """Local rotations and translations of joints that ride on the source's."""
    rotations, positions = quat.identity(len(source), len(places)), np.zeros((len(source), len(places), 3))
    for joint, (place, side) in enumerate(places):
        if place != "ground":
            carrier, x, y, z = PLACES[place]
            carrier = source.skeleton.index(carrier.format(side.title()))
            rotations[:, joint] = source.world_rotations[:, carrier]
            offset = np.array([x if side == "left" else -x, y, z], dtype=float)
            positions[:, joint] = source.world_positions[:, carrier] + quat.rotate(rotations[:, joint], offset)
    rotations, above = quat.multiply(rotations, turns), skeleton.parents[1:]
    positions[:, 1:] = quat.rotate(quat.inverse(rotations[:, above]), positions[:, 1:] - positions[:, above])
    return skeleton.to_local_rotations(rotations), positions
