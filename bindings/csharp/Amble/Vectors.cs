// Plain vectors, which convert to and from Unity's and Godot's. The runtime changes the axes: see Convention.
#if UNITY_5_3_OR_NEWER
using UnityEngine;
#elif GODOT
using Godot;
#endif

namespace Amble
{
    /// <summary>A vector on the ground: its two level components, in order.</summary>
    public struct Vec2
    {
        public float X, Y;

        public Vec2(float x, float y) { X = x; Y = y; }
#if UNITY_5_3_OR_NEWER
        public static implicit operator Vec2(Vector2 v) => new Vec2(v.x, v.y);
#elif GODOT
        public static implicit operator Vec2(Vector2 v) => new Vec2((float)v.X, (float)v.Y);
#endif
#if UNITY_5_3_OR_NEWER || GODOT
        public static implicit operator Vector2(Vec2 v) => new Vector2(v.X, v.Y);
#endif
    }

    public struct Vec3
    {
        public float X, Y, Z;

        public Vec3(float x, float y, float z) { X = x; Y = y; Z = z; }
#if UNITY_5_3_OR_NEWER
        public static implicit operator Vec3(Vector3 v) => new Vec3(v.x, v.y, v.z);
#elif GODOT
        public static implicit operator Vec3(Vector3 v) => new Vec3((float)v.X, (float)v.Y, (float)v.Z);
#endif
#if UNITY_5_3_OR_NEWER || GODOT
        public static implicit operator Vector3(Vec3 v) => new Vector3(v.X, v.Y, v.Z);
#endif
    }

    /// <summary>A point in the world. Doubles keep a foot planted far from the origin.</summary>
    public struct Place
    {
        public double X, Y, Z;

        public Place(double x, double y, double z) { X = x; Y = y; Z = z; }
#if UNITY_5_3_OR_NEWER
        public static implicit operator Place(Vector3 v) => new Place(v.x, v.y, v.z);
#elif GODOT
        public static implicit operator Place(Vector3 v) => new Place(v.X, v.Y, v.Z);
#endif
#if UNITY_5_3_OR_NEWER || GODOT
        public static implicit operator Vector3(Place v) => new Vector3((float)v.X, (float)v.Y, (float)v.Z);
#endif
    }

    /// <summary>A point on the ground: its two level components, in order.</summary>
    public struct GroundPlace
    {
        public double X, Y;

        public GroundPlace(double x, double y) { X = x; Y = y; }
#if UNITY_5_3_OR_NEWER
        public static implicit operator GroundPlace(Vector2 v) => new GroundPlace(v.x, v.y);
#elif GODOT
        public static implicit operator GroundPlace(Vector2 v) => new GroundPlace(v.X, v.Y);
#endif
#if UNITY_5_3_OR_NEWER || GODOT
        public static implicit operator Vector2(GroundPlace v) => new Vector2((float)v.X, (float)v.Y);
#endif
    }

    public struct Quat
    {
        public float X, Y, Z, W;

        public Quat(float x, float y, float z, float w) { X = x; Y = y; Z = z; W = w; }
#if UNITY_5_3_OR_NEWER
        public static implicit operator Quat(Quaternion v) => new Quat(v.x, v.y, v.z, v.w);
#elif GODOT
        public static implicit operator Quat(Quaternion v) => new Quat((float)v.X, (float)v.Y, (float)v.Z, (float)v.W);
#endif
#if UNITY_5_3_OR_NEWER || GODOT
        public static implicit operator Quaternion(Quat v) => new Quaternion(v.X, v.Y, v.Z, v.W);
#endif
    }
}
