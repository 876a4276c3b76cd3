// An example to copy and change. Put it on the imported character, and switch off its Animator.
using System;
using System.Linq;
using Amble;
using UnityEngine;

[RequireComponent(typeof(CharacterController))]
public class AmbleCharacter : MonoBehaviour
{
    [Tooltip("The .amble file, renamed to end in .bytes")]
    public TextAsset modelFile;
    [Tooltip("What the feet stand on. Leave out the character's own layer")]
    public LayerMask ground = 1;
    [Tooltip("Where to go, in m/s. Set it from your input or your AI")]
    public Vector3 velocity;

    public Character Character { get; private set; }

    Model model;
    CharacterController capsule;
    Transform[] bones;
    float fall;

    void Start()
    {
        capsule = GetComponent<CharacterController>();
        // With many characters, load the model once and share it.
        model = new Model(modelFile.bytes);
        Transform[] all = GetComponentsInChildren<Transform>();
        bones = model.Joints.Select(joint => all.LastOrDefault(bone => bone.name == joint)).ToArray();
        if (bones.All(bone => bone == null)) throw new InvalidOperationException("No bone has a joint's name.");

        Character = new Character(model);
        Character.Reset(transform.position, transform.eulerAngles.y * Mathf.Deg2Rad, transform.lossyScale.y);
        Character.Crowd.SetGround(HeightAt);
    }

    void Update()
    {
        // The animation moves the capsule, the world stops it, and the character follows where it got to.
        float dt = Time.deltaTime;
        fall = (capsule.isGrounded ? -1 : fall) + Physics.gravity.y * dt;
        capsule.Move(new Vector3(Character.RootDelta.X, fall * dt, Character.RootDelta.Z));

        Character.Goals.Velocity = new Vec2(velocity.x, velocity.z);
        Character.Goals.Capsule = (Place)transform.position;
        Character.Goals.Grounded = capsule.isGrounded;
        Character.Step(dt);

        transform.rotation = Character.RootRotation;
        for (int joint = 0; joint < bones.Length; joint++)
        {
            // World transforms are right whatever scale or turn the importer put above the top bone.
            if (bones[joint] != null && bones[joint] != transform)
                bones[joint].SetPositionAndRotation(Character.WorldPosition(joint), Character.WorldRotation(joint));
        }
    }

    void OnDestroy()
    {
        Character?.Dispose();
        model?.Dispose();
    }

    double HeightAt(Place point) =>
        Physics.Raycast((Vector3)point + Vector3.up, Vector3.down, out RaycastHit hit, 2, ground)
            ? hit.point.y
            : double.NaN;
}
