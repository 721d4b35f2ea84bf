// A rewound headshot through the C API, by P/Invoke.
//
//   mcs Headshot.cs && mono Headshot.exe 127.0.0.1:50051
//
// libhindsight.so must be on the library path, and the server must have the sample content.
using System;
using System.Runtime.InteropServices;
using System.Text;

// The part of hindsight.h that this example uses. Field order and widths are the header's.
namespace Hindsight {
  [StructLayout(LayoutKind.Sequential)]
  public struct Vec3 {
    public double X, Y, Z;
  }

  [StructLayout(LayoutKind.Sequential)]
  public struct Quat {
    public double X, Y, Z, W;
  }

  [StructLayout(LayoutKind.Sequential)]
  public struct Spawn {
    public uint ActorId, Team, Life, Level;
    [MarshalAs(UnmanagedType.LPUTF8Str)] public string Archetype;
  }

  [StructLayout(LayoutKind.Sequential)]
  public struct Pose {
    public uint ActorId, Teleported;
    public Vec3 Position;
    public Quat Rotation;
    // A pinned float[], seven to a bone.
    public IntPtr Bones;
    public UIntPtr BoneCount;
  }

  [StructLayout(LayoutKind.Sequential)]
  public struct Command {
    public ulong Id;
    public uint ActorId, Kind;
    public ulong Flags;
    public long ClientTimeUs, RttUs, InterpDelayUs;
    [MarshalAs(UnmanagedType.LPUTF8Str)] public string Name;
    public Vec3 Origin, Direction;
    public double DamageScale;
  }

  [StructLayout(LayoutKind.Sequential)]
  public struct Result {
    public ulong FrameIndex;
    public long TimeUs;
    public uint VerdictCount, HitCount, DamageCount, ShotCount, ProblemCount, ChangeCount;
  }

  // Strings that the library returns stay IntPtr: the marshaller would free a `string`, and it does not own them.
  [StructLayout(LayoutKind.Sequential)]
  public struct Verdict {
    public ulong CommandId;
    public int Outcome, RewindLimit;
    public long AskedUs, UsedUs, AmmoLeft;
    public IntPtr Detail;
  }

  [StructLayout(LayoutKind.Sequential)]
  public struct Damage {
    public ulong CommandId;
    public uint SourceId, TargetId, TargetLife, Cause;
    public ulong Fatal;
    public IntPtr Weapon;
    public double Amount, HealthLeft;
    public Vec3 Knockback;
  }

  public static class Native {
    public const int NotYet = -1, Ok = 0, Json = 1, OutcomeAccepted = 1;
    public const uint Fire = 1;
    public const ulong HasClientTime = 1;
    const string Library = "hindsight";

    [DllImport(Library)] public static extern IntPtr hindsight_last_error();
    [DllImport(Library)] public static extern int hindsight_client_create(
        int encoding, byte[] options, UIntPtr size, IntPtr log, IntPtr user, out IntPtr client);
    [DllImport(Library)] public static extern void hindsight_client_destroy(IntPtr client);
    [DllImport(Library)] public static extern int hindsight_match_open(
        IntPtr client, int encoding, byte[] setup, UIntPtr size, out IntPtr match);
    [DllImport(Library)] public static extern void hindsight_match_close(IntPtr match);
    [DllImport(Library)] public static extern int hindsight_add_spawn(IntPtr match, ref Spawn spawn, UIntPtr size);
    [DllImport(Library)] public static extern int hindsight_add_pose(IntPtr match, ref Pose pose, UIntPtr size);
    [DllImport(Library)] public static extern int hindsight_add_command(
        IntPtr match, ref Command command, UIntPtr size);
    [DllImport(Library)] public static extern int hindsight_submit(IntPtr match, long timeUs);
    [DllImport(Library)] public static extern int hindsight_wait(
        IntPtr match, long timeoutUs, out Result result, UIntPtr size);
    [DllImport(Library)] public static extern int hindsight_get_verdict(
        IntPtr match, uint index, out Verdict verdict, UIntPtr size);
    [DllImport(Library)] public static extern int hindsight_get_damage(
        IntPtr match, uint index, out Damage damage, UIntPtr size);
  }

  static class Headshot {
    const uint Shooter = 1, Target = 2;
    const long TickUs = 20000, ShotUs = 200000, LagUs = 110000, PatienceUs = 15000000;

    static UIntPtr SizeOf<T>() { return (UIntPtr)Marshal.SizeOf<T>(); }

    static void Check(int code) {
      if (code == Native.NotYet) throw new InvalidOperationException("no result came in time");
      if (code != Native.Ok) throw new InvalidOperationException(Marshal.PtrToStringAnsi(Native.hindsight_last_error()));
    }

    // The target runs across the shooter's view at 5 m/s.
    static Vec3 TargetAt(long timeUs) { return new Vec3 { X = 10, Y = 5e-6 * timeUs }; }

    static void SubmitFrame(IntPtr match, long nowUs) {
      foreach (uint actor in new[] { Shooter, Target }) {
        var spawn = new Spawn { ActorId = actor, Archetype = "dummy" };
        if (nowUs == 0) Check(Native.hindsight_add_spawn(match, ref spawn, SizeOf<Spawn>()));
        var pose = new Pose { ActorId = actor, Position = actor == Target ? TargetAt(nowUs) : new Vec3() };
        Check(Native.hindsight_add_pose(match, ref pose, SizeOf<Pose>()));
      }
      if (nowUs == ShotUs) {
        // The player aims at the head on their screen, which has since moved 55 cm.
        long sawUs = nowUs - LagUs;
        var fire = new Command {
          Id = 1, ActorId = Shooter, Kind = Native.Fire, Name = "rifle",
          Flags = Native.HasClientTime, ClientTimeUs = sawUs, Direction = TargetAt(sawUs)
        };
        Check(Native.hindsight_add_command(match, ref fire, SizeOf<Command>()));
      }
      Check(Native.hindsight_submit(match, nowUs));
    }

    // Returns the damage done in the next frame.
    static double ReadResult(IntPtr match) {
      Result result;
      Check(Native.hindsight_wait(match, PatienceUs, out result, SizeOf<Result>()));
      for (uint i = 0; i < result.VerdictCount; ++i) {
        Verdict verdict;
        Check(Native.hindsight_get_verdict(match, i, out verdict, SizeOf<Verdict>()));
        if (verdict.Outcome != Native.OutcomeAccepted) {
          throw new InvalidOperationException("refused: " + Marshal.PtrToStringAnsi(verdict.Detail));
        }
        Console.WriteLine("command {0} rewound {1} ms", verdict.CommandId, (result.TimeUs - verdict.UsedUs) / 1000);
      }
      double total = 0;
      for (uint i = 0; i < result.DamageCount; ++i) {
        Damage damage;
        Check(Native.hindsight_get_damage(match, i, out damage, SizeOf<Damage>()));
        Console.WriteLine("actor {0} takes damage {1} from {2}, health {3}", damage.TargetId, damage.Amount,
                          Marshal.PtrToStringAnsi(damage.Weapon), damage.HealthLeft);
        total += damage.Amount;
      }
      return total;
    }

    static int Main(string[] args) {
      if (args.Length != 1) {
        Console.Error.WriteLine("usage: Headshot.exe HOST:PORT");
        return 2;
      }
      byte[] options = Encoding.UTF8.GetBytes("{\"addresses\": [\"" + args[0] + "\"]}");
      byte[] setup = Encoding.UTF8.GetBytes("{\"match_id\": \"csharp\", \"ruleset_name\": \"minimal\"}");
      IntPtr client = IntPtr.Zero, match = IntPtr.Zero;
      try {
        Check(Native.hindsight_client_create(Native.Json, options, (UIntPtr)options.Length, IntPtr.Zero, IntPtr.Zero,
                                             out client));
        Check(Native.hindsight_match_open(client, Native.Json, setup, (UIntPtr)setup.Length, out match));
        double total = 0;
        for (long nowUs = 0; nowUs <= ShotUs; nowUs += TickUs) {
          SubmitFrame(match, nowUs);
          total += ReadResult(match);
        }
        if (total == 0) throw new InvalidOperationException("the shot missed");
        return 0;
      } catch (InvalidOperationException error) {
        Console.Error.WriteLine(error.Message);
        return 1;
      } finally {
        if (match != IntPtr.Zero) Native.hindsight_match_close(match);
        if (client != IntPtr.Zero) Native.hindsight_client_destroy(client);
      }
    }
  }
}
