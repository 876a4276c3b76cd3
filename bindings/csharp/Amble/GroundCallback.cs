using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Amble
{
    /// <summary>The ground's height at a point that is about level with a foot, or NaN where there is none.
    /// It runs on the thread that steps, and must not call the crowd.</summary>
    public delegate double GroundHeight(Place point);
}

namespace Amble.Interop
{
    /// <summary>Lets the runtime call a <see cref="GroundHeight"/>. IL2CPP can pass only a static method.</summary>
    static class GroundCallback
    {
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void Heights(IntPtr user, IntPtr points, int count, IntPtr heights);

        static readonly Heights keptAlive = Measure;
        public static readonly IntPtr Pointer = Marshal.GetFunctionPointerForDelegate(keptAlive);

        // An exception cannot unwind through the runtime, so it waits here until the call returns.
        [ThreadStatic] static ExceptionDispatchInfo thrown;

        public static void Rethrow()
        {
            ExceptionDispatchInfo waiting = thrown;
            thrown = null;
            waiting?.Throw();
        }

#if UNITY_5_3_OR_NEWER
        [AOT.MonoPInvokeCallback(typeof(Heights))]
#endif
        static void Measure(IntPtr user, IntPtr points, int count, IntPtr heights)
        {
            var height = (GroundHeight)GCHandle.FromIntPtr(user).Target;
            for (int index = 0; index < count; index++)
            {
                int first = 3 * index;
                var point = new Place(Read(points, first), Read(points, first + 1), Read(points, first + 2));
                double found = double.NaN;
                try
                {
                    if (thrown == null) found = height(point);
                }
                catch (Exception exception)
                {
                    thrown = ExceptionDispatchInfo.Capture(exception);
                }
                Marshal.WriteInt64(heights, index * sizeof(double), BitConverter.DoubleToInt64Bits(found));
            }
        }

        static double Read(IntPtr numbers, int index) =>
            BitConverter.Int64BitsToDouble(Marshal.ReadInt64(numbers, index * sizeof(double)));
    }
}
