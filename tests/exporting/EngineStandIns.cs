// The shapes of the engine types that the examples use. Compiling against them checks the examples' use of the binding,
// and the binding's engine branches. It says nothing of what an engine does.
using System;

#if UNITY_5_3_OR_NEWER
namespace AOT
{
    class MonoPInvokeCallbackAttribute : Attribute { public MonoPInvokeCallbackAttribute(Type type) { } }
}

namespace UnityEngine
{
    public struct Vector2 { public float x, y; public extern Vector2(float x, float y); }
    public struct Quaternion { public float x, y, z, w; public extern Quaternion(float x, float y, float z, float w); }
    public struct Vector3
    {
        public float x, y, z;
        public static Vector3 up, down;
        public extern Vector3(float x, float y, float z);
        public static extern Vector3 operator +(Vector3 a, Vector3 b);
    }
    public struct LayerMask { public static extern implicit operator LayerMask(int bits); }
    public struct RaycastHit { public Vector3 point; }
    public class RequireComponent : Attribute { public extern RequireComponent(Type type); }
    public class Tooltip : Attribute { public extern Tooltip(string text); }
    public class TextAsset { public byte[] bytes; }
    public class Mathf { public static float Deg2Rad; }
    public class Time { public static float deltaTime; }
    public class CharacterController { public bool isGrounded; public extern void Move(Vector3 by); }
    public class Physics
    {
        public static Vector3 gravity;
        public static extern bool Raycast(Vector3 from, Vector3 way, out RaycastHit hit, float length, LayerMask mask);
    }
    public class Transform
    {
        public string name;
        public Vector3 position, eulerAngles, lossyScale;
        public Quaternion rotation;
        public extern void SetPositionAndRotation(Vector3 position, Quaternion rotation);
    }
    public class MonoBehaviour
    {
        public Transform transform;
        public extern T GetComponent<T>();
        public extern T[] GetComponentsInChildren<T>();
    }
}
#else
namespace Godot.Collections
{
    public class Array<T> : System.Collections.Generic.List<T> { }
    public class Dictionary : System.Collections.Generic.Dictionary<string, Variant>, IDisposable
    {
        public extern void Dispose();
    }
}

namespace Godot
{
    public struct Vector2 { public float X, Y; public extern Vector2(float x, float y); }
    public struct Quaternion { public float X, Y, Z, W; public extern Quaternion(float x, float y, float z, float w); }
    public struct Vector3
    {
        public float X, Y, Z;
        public static Vector3 Up, Down;
        public extern Vector3(float x, float y, float z);
        public static extern Vector3 operator +(Vector3 a, Vector3 b);
    }
    public struct Basis { public extern Basis(Quaternion rotation); public extern Quaternion GetRotationQuaternion(); }
    public struct Transform3D
    {
        public Basis Basis;
        public Vector3 Origin;
        public extern Transform3D(Basis basis, Vector3 origin);
        public extern Transform3D AffineInverse();
        public static extern Transform3D operator *(Transform3D a, Transform3D b);
    }
    public struct Rid { }
    public struct Variant { public extern Vector3 AsVector3(); }
    public enum PropertyHint { None, File }
    public class Export : Attribute { public extern Export(PropertyHint hint = 0, string text = ""); }
    public class FileAccess { public static extern byte[] GetFileAsBytes(string path); }
    public class GD { public static extern void PushError(string message); }
    public class PhysicsRayQueryParameters3D { public Vector3 From, To; public Collections.Array<Rid> Exclude; }
    public class Space { public extern Collections.Dictionary IntersectRay(PhysicsRayQueryParameters3D ray); }
    public class World3D { public Space DirectSpaceState; }
    public class Skeleton3D
    {
        public Transform3D GlobalTransform;
        public extern int FindBone(string name);
        public extern int GetBoneParent(int bone);
        public extern Transform3D GetBoneGlobalPose(int bone);
        public extern void SetBonePosePosition(int bone, Vector3 position);
        public extern void SetBonePoseRotation(int bone, Quaternion rotation);
    }
    public class CharacterBody3D
    {
        public const long NotificationPredelete = 1;
        public Vector3 GlobalPosition, GlobalRotation, Velocity;
        public extern Rid GetRid();
        public extern World3D GetWorld3D();
        public extern bool MoveAndSlide();
        public extern bool IsOnFloor();
        public virtual extern void _Ready();
        public virtual extern void _PhysicsProcess(double delta);
        public virtual extern void _Notification(int what);
    }
}
#endif
