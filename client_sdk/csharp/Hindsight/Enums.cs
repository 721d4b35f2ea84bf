// A newer service may send values that are not listed here.
namespace Hindsight {
  /// <summary>gRPC's status codes.</summary>
  public enum StatusCode {
    Ok = 0, Cancelled = 1, Unknown = 2, InvalidArgument = 3, DeadlineExceeded = 4, NotFound = 5, AlreadyExists = 6,
    PermissionDenied = 7, ResourceExhausted = 8, FailedPrecondition = 9, Aborted = 10, OutOfRange = 11,
    Unimplemented = 12, Internal = 13, Unavailable = 14, DataLoss = 15, Unauthenticated = 16,
  }

  /// <summary>Of a line in the log.</summary>
  public enum Severity {
    Info = 0, Warning = 1, Error = 2,
  }

  /// <summary>What became of a command.</summary>
  public enum Outcome {
    Unspecified = 0, Accepted = 1, Malformed = 2, UnknownActor = 3, UnknownWeapon = 4, ActorDead = 5, TooLate = 6,
    BadOrigin = 7, Reloading = 8, OutOfAmmo = 9, TooFast = 10, UnknownItem = 11, UnknownEffect = 12, UnknownTag = 13,
    UnknownAttribute = 14, UnknownDamageType = 15, UnknownAction = 16, WrongKind = 17, NotEquipped = 18,
    Swapping = 19, NoMove = 20, MissingTag = 21, BlockedByTag = 22, NoReserve = 23, TriggerNotReleased = 24,
    Busy = 25, NotRunning = 26, Exhausted = 27, CannotAfford = 28, Immune = 29, StackFull = 30, TooManyEffects = 31,
    NotEnoughItems = 32, InventoryFull = 33, OnCooldown = 34, OwnerCap = 35, PoolEmpty = 36, OverLimit = 37,
    UnknownProjectile = 38, NotGranted = 39, NoRoom = 40,
  }

  /// <summary>What moved a command's time.</summary>
  public enum RewindLimit {
    Unspecified = 0, Future = 1, Window = 2, Latency = 3, Backtrack = 4, MatchStart = 5,
  }

  /// <summary>Where damage came from.</summary>
  public enum Cause {
    Unspecified = 0, Hitscan = 1, Projectile = 2, Blast = 3, Melee = 4, Effect = 5, Game = 6, Attribute = 7, Area = 8,
    Outcome = 9,
  }

  /// <summary>Which part of a frame was not applied as it was sent.</summary>
  public enum ProblemKind {
    Unspecified = 0, Pose = 1, Spawn = 2, Despawn = 3, Death = 4, Time = 5, Work = 6, History = 7, Carrier = 8,
  }

  /// <summary>What looks wrong.</summary>
  public enum WarningKind {
    Unspecified = 0, NoPoses = 1, FrameClock = 2, ClientClock = 3, Units = 4, Origins = 5, Clamped = 6,
  }

  /// <summary>What happened to a projectile.</summary>
  public enum FlightKind {
    Unspecified = 0, Launch = 1, Bounce = 2, Rest = 3, End = 4, Steer = 5,
  }

  /// <summary>What happened to an action.</summary>
  public enum ActionPhase {
    Unspecified = 0, Started = 1, Ended = 2, Interrupted = 3, Guarded = 4, GuardBroken = 5, Parried = 6,
    LaunchFailed = 7, Event = 8,
  }

  /// <summary>Of a hitbox.</summary>
  public enum Shape {
    Unspecified = 0, Sphere = 1, Capsule = 2, Box = 3,
  }
}
