using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Hindsight {
  // IL2CPP lets native code call only static methods that have an attribute of this name.
  [AttributeUsage(AttributeTargets.Method)]
  internal sealed class MonoPInvokeCallbackAttribute : Attribute {
    public MonoPInvokeCallbackAttribute(Type type) {
      DelegateType = type;
    }
    public Type DelegateType { get; }
  }

  // The library calls back only on the caller's thread, during a call. What it hands over is kept for that thread, and
  // is passed on once the call has returned, so no exception ever unwinds through native code.
  internal static class Callbacks {
    internal static readonly Native.LogHook Log = OnLog;
    internal static readonly Native.BytesSink Sink = OnBytes;
    internal static readonly Native.RelevanceTest Relevance = OnRelevance;

    [ThreadStatic] static Queue<KeyValuePair<Severity, string>> lines;
    [ThreadStatic] static List<byte[]> received;
    [ThreadStatic] static Func<Vec3?, uint, bool> isRelevant;
    [ThreadStatic] static ExceptionDispatchInfo thrown;

    internal static void PassOnLog(Action<Severity, string> log) {
      while (lines != null && lines.Count > 0) {
        KeyValuePair<Severity, string> line = lines.Dequeue();
        log?.Invoke(line.Key, line.Value);
      }
    }

    // Gives all that `call` sends to Sink, while Relevance asks `test`.
    internal static List<byte[]> Receive(Func<int> call, Func<Vec3?, uint, bool> test = null) {
      List<byte[]> outerReceived = received;
      Func<Vec3?, uint, bool> outerTest = isRelevant;
      received = new List<byte[]>();
      isRelevant = test;
      try {
        int code = call();
        thrown?.Throw();
        Native.Check(code);
        return received;
      } finally {
        received = outerReceived;
        isRelevant = outerTest;
        thrown = null;
      }
    }

    [MonoPInvokeCallback(typeof(Native.LogHook))]
    static void OnLog(IntPtr user, int severity, IntPtr message) {
      lines = lines ?? new Queue<KeyValuePair<Severity, string>>();
      lines.Enqueue(new KeyValuePair<Severity, string>((Severity)severity, Marshal.PtrToStringUTF8(message)));
    }

    [MonoPInvokeCallback(typeof(Native.BytesSink))]
    static void OnBytes(IntPtr user, IntPtr bytes, UIntPtr size) => received.Add(Native.Copy(bytes, size));

    [MonoPInvokeCallback(typeof(Native.RelevanceTest))]
    static int OnRelevance(IntPtr user, IntPtr point, uint actorId) {
      if (thrown != null) return 0;
      try {
        Vec3? place = point == IntPtr.Zero ? (Vec3?)null : Marshal.PtrToStructure<Vec3>(point);
        return isRelevant == null || isRelevant(place, actorId) ? 1 : 0;
      } catch (Exception error) {
        thrown = ExceptionDispatchInfo.Capture(error);
        return 0;
      }
    }
  }
}
