// Lifetimes, text and errors on their way across amble.h.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Amble.Interop
{
    /// <summary>Owns a runtime object, and whatever must outlive it.</summary>
    sealed class Handle : SafeHandle
    {
        readonly Action<IntPtr> destroy;
        Handle parent;

        public Pins Poses, Goals, Ground;

        public Handle(IntPtr pointer, Action<IntPtr> destroy) : base(IntPtr.Zero, true)
        {
            this.destroy = destroy;
            SetHandle(pointer);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>Puts off the destruction of <c>next</c> until this one's, in place of the last.</summary>
        public void DependOn(Handle next)
        {
            bool added = false;
            next?.DangerousAddRef(ref added);
            parent?.DangerousRelease();
            parent = next;
        }

        protected override bool ReleaseHandle()
        {
            destroy(handle);
            Poses?.Dispose();
            Goals?.Dispose();
            Ground?.Dispose();
            DependOn(null);
            return true;
        }
    }

    /// <summary>Keeps arrays and values where the runtime can point at them.</summary>
    sealed class Pins : IDisposable
    {
        readonly List<GCHandle> handles = new List<GCHandle>();

        /// <summary>The address of an array or of a boxed value. Null, or a nullable with no value, is NULL.</summary>
        public IntPtr Add(object value) =>
            value == null ? IntPtr.Zero : Keep(value, GCHandleType.Pinned).AddrOfPinnedObject();

        public IntPtr Allocate<T>(out T[] array, int length) => Add(array = new T[length]);

        public GCHandle Keep(object value, GCHandleType type)
        {
            handles.Add(GCHandle.Alloc(value, type));
            return handles[handles.Count - 1];
        }

        public void Dispose()
        {
            foreach (GCHandle handle in handles) handle.Free();
            handles.Clear();
        }
    }

    static class Size<T> where T : struct
    {
        public static readonly uint Bytes = (uint)Marshal.SizeOf<T>();
    }

    static class Utf8
    {
        public static byte[] Encode(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + "\0");

        public static string Decode(IntPtr text)
        {
            int length = 0;
            while (Marshal.ReadByte(text, length) != 0) length++;
            var bytes = new byte[length];
            Marshal.Copy(text, bytes, 0, length);
            return Encoding.UTF8.GetString(bytes);
        }
    }

    static class Errors
    {
        public static amble_error Blank() => new amble_error { size = Size<amble_error>.Bytes };

        public static void Check(int status, ref amble_error error)
        {
            if (status == 0) return;
            using (var pins = new Pins())
            {
                IntPtr message = pins.Add(error) + ((int)error.size - amble_error.MessageBytes);
                throw new AmbleException((Failure)status, Utf8.Decode(message));
            }
        }
    }
}
