using System;

namespace Hindsight {
  /// <summary>A call that the library refused, or a match that has failed.</summary>
  public sealed class HindsightException : Exception {
    public StatusCode Code { get; }

    public HindsightException(StatusCode code, string message) : base(message) {
      Code = code;
    }
  }
}
