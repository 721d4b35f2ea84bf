using System;
using System.Text;

namespace Hindsight {
  /// <summary>What needs no match.</summary>
  public static class Helpers {
    /// <summary>A packet of <see cref="Match.PackCosmetics"/> as a CosmeticBatch message.</summary>
    public static string UnpackCosmeticsJson(byte[] packet, double unitsPerMeter) =>
        Encoding.UTF8.GetString(Unpack(packet, unitsPerMeter, Native.Json));
    public static byte[] UnpackCosmetics(byte[] packet, double unitsPerMeter) =>
        Unpack(packet, unitsPerMeter, Native.Protobuf);

    /// <summary>Fills <paramref name="directions"/> with the pellets that the service will fire.</summary>
    /// <param name="spreadJson">A Spread message, with the shot's own half angle.</param>
    public static void PredictPellets(string spreadJson, ulong seed, Command command, Vec3 aim, Vec3[] directions) {
      if (directions == null) throw new ArgumentNullException(nameof(directions));
      byte[] spread = Encoding.UTF8.GetBytes(spreadJson);
      Native.Check(Native.hindsight_predict_pellets(Native.Json, spread, Native.SizeOf(spread), seed, command.ActorId,
                                                    command.Id, ref aim, (uint)directions.Length, directions));
    }

    /// <summary>A Level message as the bytes of a content folder's levels/NAME.hslevel.</summary>
    public static byte[] PackLevel(string levelJson) => PackLevel(Native.Json, Encoding.UTF8.GetBytes(levelJson));
    public static byte[] PackLevel(byte[] level) => PackLevel(Native.Protobuf, level);

    static byte[] PackLevel(int encoding, byte[] level) => Callbacks.Receive(
        () => Native.hindsight_pack_level(encoding, level, Native.SizeOf(level), Callbacks.Sink, IntPtr.Zero))[0];

    static byte[] Unpack(byte[] packet, double unitsPerMeter, int encoding) => Callbacks.Receive(
        () => Native.hindsight_unpack_cosmetics(packet, Native.SizeOf(packet), unitsPerMeter, encoding, Callbacks.Sink,
                                                IntPtr.Zero))[0];
  }
}
