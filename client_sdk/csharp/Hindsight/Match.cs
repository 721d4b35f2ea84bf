using System;
using System.Collections.Generic;
using System.Text;
using System.Threading;

namespace Hindsight {
  /// <summary>
  /// One match. Add to a frame, <see cref="Submit"/> it, and <see cref="Wait"/> for its result. Calls from several
  /// threads take turns. A failure is a <see cref="HindsightException"/>.
  /// </summary>
  public sealed partial class Match : IDisposable {
    const long TicksPerMicrosecond = 10;

    readonly MatchHandle handle;
    readonly Action<Severity, string> log;
    readonly StructBuffer buffer = new StructBuffer();
    readonly object gate = new object();
    bool isInCall;

    internal Match(MatchHandle handle, Action<Severity, string> log) {
      this.handle = handle;
      this.log = log;
    }

    /// <summary>Learns of a bad ruleset or address before the first frame.</summary>
    public void WaitReady(TimeSpan timeout) {
      using (Enter()) Native.Check(Native.hindsight_match_wait_ready(handle, timeout.Ticks / TicksPerMicrosecond));
    }

    public void ThrowIfFailed() {
      using (Enter()) Native.Check(Native.hindsight_match_status(handle));
    }

    /// <summary>Sends what has been added, and starts the next frame. If it fails, what was added stays.</summary>
    public void Submit(long timeUs) {
      using (Enter()) Native.Check(Native.hindsight_submit(handle, timeUs));
    }

    /// <summary>Fills <paramref name="result"/> with the next one, or returns false if that has not come.</summary>
    public bool Wait(FrameResult result, TimeSpan timeout) {
      if (result == null) throw new ArgumentNullException(nameof(result));
      using (Enter()) {
        long timeoutUs = timeout.Ticks / TicksPerMicrosecond;
        int code = Native.hindsight_wait(handle, timeoutUs, buffer.Address, StructBuffer.WholeSize);
        if (code == Native.NotYet) return false;
        new ResultReader(handle, buffer).Read(code, result);
        return true;
      }
    }

    public bool Poll(FrameResult result) => Wait(result, TimeSpan.Zero);

    /// <summary>The last result as a FrameResult message.</summary>
    public string ResultJson() => Encoding.UTF8.GetString(Message(Native.hindsight_get_result_message, Native.Json));
    public byte[] ResultBytes() => Message(Native.hindsight_get_result_message, Native.Protobuf);

    /// <summary>A MatchStats message.</summary>
    public string StatsJson() => Encoding.UTF8.GetString(Message(Native.hindsight_get_stats_message, Native.Json));
    public byte[] StatsBytes() => Message(Native.hindsight_get_stats_message, Native.Protobuf);

    /// <summary>A MatchReady message, once <see cref="WaitReady"/> has returned.</summary>
    public string ReadyJson() => Encoding.UTF8.GetString(Message(Native.hindsight_get_ready_message, Native.Json));
    public byte[] ReadyBytes() => Message(Native.hindsight_get_ready_message, Native.Protobuf);

    /// <summary>The last result's cosmetics, as packets for one player.</summary>
    /// <param name="isRelevant">Takes a point or null, and an actor. It must not use this match.</param>
    public List<byte[]> PackCosmetics(uint playerId, double unitsPerMeter, Func<Vec3?, uint, bool> isRelevant = null,
                                      uint maxPacketBytes = 0) {
      using (Enter()) {
        return Callbacks.Receive(
            () => Native.hindsight_pack_cosmetics(handle, playerId, unitsPerMeter, (UIntPtr)maxPacketBytes,
                                                  Callbacks.Relevance, Callbacks.Sink, IntPtr.Zero),
            isRelevant);
      }
    }

    /// <summary>Ends the match at once. Results not yet read are dropped.</summary>
    public void Dispose() {
      lock (gate) {
        if (isInCall) throw new InvalidOperationException("a match cannot be disposed of from its own callback");
        handle.Dispose();
        buffer.Dispose();
      }
      Callbacks.PassOnLog(log);
    }

    delegate int MessageGetter(MatchHandle match, int encoding, out IntPtr bytes, out UIntPtr size);

    byte[] Message(MessageGetter get, int encoding) {
      using (Enter()) {
        Native.Check(get(handle, encoding, out IntPtr bytes, out UIntPtr size));
        return Native.Copy(bytes, size);
      }
    }

    // The native match and the buffer belong to one call at a time, and are alive until it ends.
    Call Enter() {
      Monitor.Enter(gate);
      if (handle.IsClosed || isInCall) {
        bool isClosed = handle.IsClosed;
        Monitor.Exit(gate);
        if (isClosed) throw new ObjectDisposedException(nameof(Match));
        throw new InvalidOperationException("a match cannot be used from its own callback");
      }
      isInCall = true;
      buffer.Restart();
      return new Call { Owner = this };
    }

    struct Call : IDisposable {
      internal Match Owner;

      public void Dispose() {
        Owner.isInCall = false;
        Monitor.Exit(Owner.gate);
        Callbacks.PassOnLog(Owner.log);
      }
    }

    static ulong Flag(bool isSet, ulong flag) => isSet ? flag : 0;
  }
}
