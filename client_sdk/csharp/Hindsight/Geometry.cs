using System.Runtime.InteropServices;

namespace Hindsight {
  /// <summary>A point or a direction, in the game's own units and axes.</summary>
  [StructLayout(LayoutKind.Sequential)]
  public struct Vec3 {
    public double X, Y, Z;

    public Vec3(double x, double y, double z) {
      X = x;
      Y = y;
      Z = z;
    }
  }

  /// <summary>A rotation. All zero is the identity.</summary>
  public struct Quat {
    public double X, Y, Z, W;

    public Quat(double x, double y, double z, double w) {
      X = x;
      Y = y;
      Z = z;
      W = w;
    }
  }
}
