// An example to copy and change, for Godot 4. The body's origin is at its feet, and the character is its child.
using System.Linq;
using Amble;
using Godot;

public partial class AmbleCharacter : CharacterBody3D
{
    [Export(PropertyHint.File, "*.amble")] public string ModelFile;
    [Export] public Skeleton3D Skeleton;
    /// <summary>Where to go, in m/s. Set it from your input or your AI.</summary>
    [Export] public Vector3 Wanted;
    [Export] public float Gravity = 9.8f;

    public Character Character { get; private set; }

    Model model;
    int[] bones;
    PhysicsRayQueryParameters3D ray;

    public override void _Ready()
    {
        // With many characters, load the model once and share it.
        model = new Model(Godot.FileAccess.GetFileAsBytes(ModelFile));
        // The importer replaces these two characters in a bone's name.
        bones = model.Joints.Select(joint => Skeleton.FindBone(joint.Replace(':', '_').Replace('/', '_'))).ToArray();
        if (bones.All(bone => bone < 0)) GD.PushError("No bone has a joint's name.");

        Character = new Character(model);
        Character.Reset(GlobalPosition, GlobalRotation.Y);
    }

    public override void _PhysicsProcess(double delta)
    {
        // Rays may be cast only during a physics step.
        if (ray == null)
        {
            ray = new PhysicsRayQueryParameters3D { Exclude = new Godot.Collections.Array<Rid> { GetRid() } };
            Character.Crowd.SetGround(HeightAt);
        }

        // The animation moves the body, the world stops it, and the character follows where it got to.
        float dt = (float)delta;
        Velocity = new Vector3(Character.RootDelta.X / dt, Velocity.Y - Gravity * dt, Character.RootDelta.Z / dt);
        MoveAndSlide();

        Character.Goals.Velocity = new Vec2(Wanted.X, Wanted.Z);
        Character.Goals.Capsule = (Place)GlobalPosition;
        Character.Goals.Grounded = IsOnFloor();
        Character.Step(delta);

        GlobalRotation = new Vector3(0, Character.RootHeading, 0);
        Transform3D toSkeleton = Skeleton.GlobalTransform.AffineInverse();
        for (int joint = 0; joint < bones.Length; joint++)
        {
            int bone = bones[joint];
            if (bone < 0) continue;
            // World transforms are right whatever scale or turn the importer put above the top bone.
            int parent = Skeleton.GetBoneParent(bone);
            Transform3D toParent =
                parent < 0 ? toSkeleton : Skeleton.GetBoneGlobalPose(parent).AffineInverse() * toSkeleton;
            Transform3D local =
                toParent * new Transform3D(new Basis(Character.WorldRotation(joint)), Character.WorldPosition(joint));
            Skeleton.SetBonePosePosition(bone, local.Origin);
            Skeleton.SetBonePoseRotation(bone, local.Basis.GetRotationQuaternion());
        }
    }

    public override void _Notification(int what)
    {
        if (what != NotificationPredelete) return;
        Character?.Dispose();
        model?.Dispose();
    }

    double HeightAt(Place point)
    {
        ray.From = (Vector3)point + Vector3.Up;
        ray.To = (Vector3)point + Vector3.Down;
        using (Godot.Collections.Dictionary hit = GetWorld3D().DirectSpaceState.IntersectRay(ray))
            return hit.Count > 0 ? hit["position"].AsVector3().Y : double.NaN;
    }
}
