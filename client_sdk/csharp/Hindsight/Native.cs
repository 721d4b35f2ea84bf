// Every function of hindsight.h. Structs go through a StructBuffer.
using System;
using System.Runtime.InteropServices;

namespace Hindsight {
  internal static class Native {
#if HINDSIGHT_EMBEDDED
    const string Library = "hindsight_embedded";
#else
    const string Library = "hindsight";
#endif
    internal const int NotYet = -1, Protobuf = 0, Json = 1;

    internal delegate void LogHook(IntPtr user, int severity, IntPtr message);
    internal delegate int RelevanceTest(IntPtr user, IntPtr point, uint actorId);
    internal delegate void BytesSink(IntPtr user, IntPtr bytes, UIntPtr size);

    internal static void Check(int code) {
      if (code != 0) throw new HindsightException((StatusCode)code, Marshal.PtrToStringUTF8(hindsight_last_error()));
    }

    internal static UIntPtr SizeOf(byte[] bytes) => (UIntPtr)(bytes ?? throw new ArgumentNullException()).Length;

    internal static byte[] Copy(IntPtr bytes, UIntPtr size) {
      var copy = new byte[checked((int)size)];
      if (copy.Length > 0) Marshal.Copy(bytes, copy, 0, copy.Length);
      return copy;
    }

    [DllImport(Library)]
    internal static extern IntPtr hindsight_version();
    [DllImport(Library)]
    internal static extern IntPtr hindsight_last_error();
    [DllImport(Library)]
    internal static extern int hindsight_client_create(
        int encoding, byte[] options, UIntPtr size, LogHook log, IntPtr user, out ClientHandle client);
    [DllImport(Library)]
    internal static extern void hindsight_client_destroy(IntPtr client);
    [DllImport(Library)]
    internal static extern int hindsight_client_set_token(ClientHandle client, byte[] token);
    [DllImport(Library)]
    internal static extern int hindsight_match_open(
        ClientHandle client, int encoding, byte[] setup, UIntPtr size, out MatchHandle match);
    [DllImport(Library)]
    internal static extern int hindsight_match_wait_ready(MatchHandle match, long timeoutUs);
    [DllImport(Library)]
    internal static extern int hindsight_match_status(MatchHandle match);
    [DllImport(Library)]
    internal static extern void hindsight_match_close(IntPtr match);
    [DllImport(Library)]
    internal static extern int hindsight_add_death(MatchHandle match, uint actorId);
    [DllImport(Library)]
    internal static extern int hindsight_add_despawn(MatchHandle match, uint actorId);
    [DllImport(Library)]
    internal static extern int hindsight_add_spawn(MatchHandle match, IntPtr spawn, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_add_pose(MatchHandle match, IntPtr pose, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_add_layer(MatchHandle match, IntPtr layer, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_add_command(MatchHandle match, IntPtr command, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_add_pellet(MatchHandle match, IntPtr pellet, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_add_query(MatchHandle match, IntPtr query, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_add_edit(MatchHandle match, IntPtr edit, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_add_attribute(MatchHandle match, byte[] attribute, double value);
    [DllImport(Library)]
    internal static extern int hindsight_add_message(MatchHandle match, int encoding, byte[] frame, UIntPtr size);
    [DllImport(Library)]
    internal static extern int hindsight_submit(MatchHandle match, long timeUs);
    [DllImport(Library)]
    internal static extern int hindsight_wait(MatchHandle match, long timeoutUs, IntPtr result, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_verdict(MatchHandle match, uint index, IntPtr verdict, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_hit(MatchHandle match, uint index, IntPtr hit, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_damage(MatchHandle match, uint index, IntPtr damage, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_healing(MatchHandle match, uint index, IntPtr healing, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_shot(MatchHandle match, uint index, IntPtr shot, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_impact(
        MatchHandle match, uint shot, uint index, IntPtr impact, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_miss(MatchHandle match, uint shot, uint index, out Vec3 end);
    [DllImport(Library)]
    internal static extern int hindsight_get_action(MatchHandle match, uint index, IntPtr action, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_problem(MatchHandle match, uint index, IntPtr problem, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_warning(MatchHandle match, uint index, IntPtr warning, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_flight(MatchHandle match, uint index, IntPtr flight, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_detonation(
        MatchHandle match, uint index, IntPtr detonation, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_area(MatchHandle match, uint index, IntPtr area, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_reaction(
        MatchHandle match, uint index, IntPtr reaction, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_death(MatchHandle match, uint index, IntPtr death, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_change(MatchHandle match, uint index, IntPtr change, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_pool(MatchHandle match, uint index, IntPtr pool, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_found(
        MatchHandle match, uint verdict, uint index, IntPtr found, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_hitbox(
        MatchHandle match, uint verdict, uint index, IntPtr hitbox, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_taken(MatchHandle match, uint verdict, IntPtr item, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_factor(
        MatchHandle match, uint hit, uint index, IntPtr factor, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_attribute(
        MatchHandle match, uint change, uint index, IntPtr attribute, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_tag(
        MatchHandle match, uint change, uint index, IntPtr tag, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_item(
        MatchHandle match, uint change, uint index, IntPtr item, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_effect(
        MatchHandle match, uint change, uint index, IntPtr effect, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_grant(
        MatchHandle match, uint change, uint index, IntPtr grant, UIntPtr structSize);
    [DllImport(Library)]
    internal static extern int hindsight_get_result_message(
        MatchHandle match, int encoding, out IntPtr bytes, out UIntPtr size);
    [DllImport(Library)]
    internal static extern int hindsight_get_stats_message(
        MatchHandle match, int encoding, out IntPtr bytes, out UIntPtr size);
    [DllImport(Library)]
    internal static extern int hindsight_get_ready_message(
        MatchHandle match, int encoding, out IntPtr bytes, out UIntPtr size);
    [DllImport(Library)]
    internal static extern int hindsight_pack_cosmetics(
        MatchHandle match, uint playerId, double unitsPerMeter, UIntPtr maxPacketBytes, RelevanceTest isRelevant,
        BytesSink sink, IntPtr user);
    [DllImport(Library)]
    internal static extern int hindsight_unpack_cosmetics(
        byte[] packet, UIntPtr size, double unitsPerMeter, int encoding, BytesSink sink, IntPtr user);
    [DllImport(Library)]
    internal static extern int hindsight_predict_pellets(
        int encoding, byte[] spread, UIntPtr size, ulong seed, uint actorId, ulong commandId, ref Vec3 aim,
        uint pellets, [Out] Vec3[] directions);
    [DllImport(Library)]
    internal static extern int hindsight_pack_level(
        int encoding, byte[] level, UIntPtr size, BytesSink sink, IntPtr user);
  }

  internal sealed class ClientHandle : SafeHandle {
    public ClientHandle() : base(IntPtr.Zero, true) {}
    public override bool IsInvalid => handle == IntPtr.Zero;
    protected override bool ReleaseHandle() {
      Native.hindsight_client_destroy(handle);
      return true;
    }
  }

  internal sealed class MatchHandle : SafeHandle {
    public MatchHandle() : base(IntPtr.Zero, true) {}
    public override bool IsInvalid => handle == IntPtr.Zero;
    protected override bool ReleaseHandle() {
      Native.hindsight_match_close(handle);
      return true;
    }
  }
}
