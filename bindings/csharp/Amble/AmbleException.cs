using System;

namespace Amble
{
    public enum Failure { BadArgument = 1, OutOfMemory = 2, BadFile = 3, Unsupported = 4 }

    /// <summary>The runtime refused a call, and changed nothing. The message says why.</summary>
    public sealed class AmbleException : Exception
    {
        public AmbleException(Failure failure, string message) : base(message) { Failure = failure; }

        public Failure Failure { get; }
    }
}
