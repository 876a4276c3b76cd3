// Prints what the binding believes of amble.h, in the form that programs.py checks.
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Amble;

static class Header
{
    static void Main()
    {
        foreach (Type type in Assembly.GetExecutingAssembly().GetTypes().Where(type => type.Name.StartsWith("amble_")))
        {
            Console.WriteLine($"struct {type.Name} {Marshal.SizeOf(type)}");
            foreach (FieldInfo field in type.GetFields(BindingFlags.Public | BindingFlags.Instance))
            {
                IntPtr offset = Marshal.OffsetOf(type, field.Name);
                Console.WriteLine($"field {type.Name} {field.Name} {offset} {Kind(field.FieldType)}");
            }
        }
        Type native = typeof(Amble.Interop.Native);
        foreach (MethodInfo call in native.GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            var arguments = call.GetParameters().Select(argument => Kind(argument.ParameterType));
            Console.WriteLine($"call {call.Name} {Kind(call.ReturnType)} {string.Join(" ", arguments)}");
        }
        foreach (FieldInfo constant in native.GetFields())
            Console.WriteLine($"constant {constant.Name} {constant.GetValue(null)}");
        Constants<Failure>("AMBLE_BAD_ARGUMENT AMBLE_OUT_OF_MEMORY AMBLE_BAD_FILE AMBLE_UNSUPPORTED");
        Constants<Convention>("AMBLE_GLTF AMBLE_UNITY AMBLE_UNREAL AMBLE_SOURCE");
        Constants<Blend>("AMBLE_BLEND_INERTIAL AMBLE_BLEND_CROSS_FADE AMBLE_BLEND_NONE");
        Constants<Hold>("AMBLE_HOLD_AS_BAKED AMBLE_HOLD_NEVER AMBLE_HOLD");
        Constants<Slot>("AMBLE_BODY AMBLE_LAYER (AMBLE_BODY|AMBLE_LAYER)");
        Constants<Errand>("AMBLE_ERRAND_NONE AMBLE_ERRAND_WALKING AMBLE_ERRAND_ACTING AMBLE_ERRAND_BLOCKED");
    }

    static void Constants<T>(string names)
    {
        FieldInfo[] members = typeof(T).GetFields(BindingFlags.Public | BindingFlags.Static);
        for (int index = 0; index < members.Length; index++)
            Console.WriteLine($"constant {names.Split(' ')[index]} {members[index].GetRawConstantValue()}");
    }

    static int Kind(Type type)
    {
        if (type == typeof(void)) return 0;
        if (!type.IsValueType) return IntPtr.Size;
        if (type == typeof(Place)) return Kind(typeof(double));
        return Marshal.SizeOf(type) * (type == typeof(float) || type == typeof(double) ? -1 : 1);
    }
}
