using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Hindsight {
  /// <summary>Opens matches. One will do for a process, and any thread may use it. Its matches outlive it.</summary>
  public sealed class Client : IDisposable {
    readonly ClientHandle handle;
    readonly Action<Severity, string> log;

    /// <param name="optionsJson">A ClientOptions message.</param>
    /// <param name="log">Hears of failovers and likely mistakes, as a match's call returns. Without one, warnings go to
    /// standard error.</param>
    public Client(string optionsJson = "", Action<Severity, string> log = null)
        : this(Native.Json, Encoding.UTF8.GetBytes(optionsJson), log) {}

    /// <summary>The same, from Protobuf's bytes.</summary>
    public Client(byte[] options, Action<Severity, string> log = null) : this(Native.Protobuf, options, log) {}

    Client(int encoding, byte[] options, Action<Severity, string> log) {
      this.log = log;
      Native.LogHook hook = log != null ? Callbacks.Log : null;
      Native.Check(
          Native.hindsight_client_create(encoding, options, Native.SizeOf(options), hook, IntPtr.Zero, out handle));
      Callbacks.PassOnLog(log);
    }

    /// <summary>Of the native library, such as "1.0.0".</summary>
    public static string Version => Marshal.PtrToStringUTF8(Native.hindsight_version());

    /// <summary>Replaces the bearer token, for running matches too.</summary>
    public void SetToken(string token) =>
        Native.Check(Native.hindsight_client_set_token(handle, StructBuffer.Terminated(token)));

    /// <summary>Takes a MatchSetup message. A bad ruleset or address comes out of the match's later calls.</summary>
    public Match Open(string setupJson) => Open(Native.Json, Encoding.UTF8.GetBytes(setupJson));
    public Match Open(byte[] setup) => Open(Native.Protobuf, setup);

    public void Dispose() => handle.Dispose();

    Match Open(int encoding, byte[] setup) {
      Native.Check(Native.hindsight_match_open(handle, encoding, setup, Native.SizeOf(setup), out MatchHandle match));
      Callbacks.PassOnLog(log);
      return new Match(match, log);
    }
  }
}
