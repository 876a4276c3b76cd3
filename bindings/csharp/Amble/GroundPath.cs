using System;
using Amble.Interop;

namespace Amble
{
    /// <summary>A line to follow. It is constant, so characters may share it.</summary>
    public sealed class GroundPath : IDisposable
    {
        readonly Handle handle;

        /// <param name="closed">A closed path is lapped. At the end of an open one the character stops.</param>
        public GroundPath(GroundPlace[] points, bool closed = false, Convention convention = Settings.Engine)
        {
            if (points == null) throw new ArgumentNullException(nameof(points));
            amble_error error = Errors.Blank();
            using (var pins = new Pins())
            {
                int status = Native.amble_path_create(
                    pins.Add(points), points.Length, closed ? 1 : 0, (int)convention, IntPtr.Zero, out IntPtr pointer,
                    ref error);
                Errors.Check(status, ref error);
                handle = new Handle(pointer, Native.amble_path_destroy);
            }
        }

        public void Dispose() => handle.Dispose();

        internal IntPtr Pointer =>
            handle.IsClosed ? throw new ObjectDisposedException(nameof(GroundPath)) : handle.DangerousGetHandle();
    }
}
