// What a frame is made of. The fields are those of frame.proto and commands.proto, and null leaves one unset.
namespace Hindsight {
  public struct Spawn {
    public uint ActorId, Team, Life, Level;
    public string Archetype;
    /// <summary>From <see cref="Verdict.Saved"/>.</summary>
    public byte[] Saved;
  }

  /// <summary>Its arrays are copied, so the same ones can be filled again for each pose.</summary>
  public struct ActorPose {
    public uint ActorId;
    public Vec3 Position;
    public Quat Rotation;
    /// <summary>For each bone, a position and then a quaternion: seven numbers.</summary>
    public float[] Bones;
    public bool Teleported;
    public uint? CarrierId;
    public double? Scale;
    /// <summary>In place of bones: the layers of an animation that starts now.</summary>
    public Layer[] Animation;
    public double FadeSeconds;
    public double? AimPitchDegrees, AimYawDegrees;
    /// <summary>The names of the hitboxes that are not there from now on.</summary>
    public string[] Hidden;
  }

  public struct Layer {
    public string Clip, BlendSpace, Mask;
    public bool Hold, Additive;
    public double TimeSeconds, DirectionDegrees, Speed;
    public double? Rate, Weight, Phase;
  }

  /// <summary>What every command has: who gives it, and what that player saw.</summary>
  public struct Command {
    public ulong Id;
    public uint ActorId;
    public long? ClientTimeUs;
    public Latency? Latency;
    public DrawnBetween? DrawnBetween;

    public Command(ulong id, uint actorId) : this() {
      Id = id;
      ActorId = actorId;
    }
  }

  public struct Latency {
    public long RttUs, InterpDelayUs;
  }

  public struct DrawnBetween {
    public long FromUs, ToUs;
  }

  public struct Fire {
    public string Weapon;
    public Vec3? Origin;
    public Vec3 Direction;
    public Pellet[] Pellets;
    public double? DamageScale, HalfAngleDegrees, SpeedScale;
    public uint[] IgnoreActors;
    public bool TriggerHeld;
    public uint TargetId;
  }

  public struct Redirection {
    /// <summary>With 0, it is all of the actor's projectiles, or all of those of <see cref="Weapon"/>.</summary>
    public ulong ProjectileId;
    public string Weapon;
    public Vec3 Direction;
    public double? SpeedScale;
    public uint TargetId;
    public bool TakeOver;
  }

  public struct Pellet {
    public Vec3 Direction;
    /// <summary>The distance at which the game's own level stops it.</summary>
    public double? BlockedAt;
  }
}
