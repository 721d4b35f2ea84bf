// A rewound headshot through the C# binding.
//
//   mcs Headshot.cs ../csharp/Hindsight/*.cs && mono Headshot.exe 127.0.0.1:50051
//
// libhindsight.so must be on the library path, and the server must have the sample content.
using System;
using Hindsight;

static class Headshot {
  const uint Shooter = 1, Target = 2;
  const long TickUs = 20000, ShotUs = 200000, LagUs = 110000;
  static readonly TimeSpan Patience = TimeSpan.FromSeconds(15);

  // The target runs across the shooter's view at 5 m/s.
  static Vec3 TargetAt(long timeUs) => new Vec3(10, 5e-6 * timeUs, 0);

  static void SubmitFrame(Match match, long nowUs) {
    match.AddPose(new ActorPose { ActorId = Shooter });
    match.AddPose(new ActorPose { ActorId = Target, Position = TargetAt(nowUs) });
    if (nowUs == ShotUs) {
      // The player aims at the head on their screen, which has since moved 55 cm.
      long sawUs = nowUs - LagUs;
      match.Fire(new Command { Id = 1, ActorId = Shooter, ClientTimeUs = sawUs },
                 new Fire { Weapon = "rifle", Direction = TargetAt(sawUs) });
    }
    match.Submit(nowUs);
  }

  static void Print(FrameResult result) {
    foreach (Verdict verdict in result.Verdicts) {
      if (verdict.Outcome != Outcome.Accepted) Console.WriteLine("refused: " + verdict.Detail);
      Console.WriteLine($"command {verdict.CommandId} rewound {(result.TimeUs - verdict.UsedUs) / 1000} ms");
    }
    foreach (Damage damage in result.Damages) {
      Console.WriteLine(
          $"actor {damage.TargetId} takes damage {damage.Amount} from {damage.Weapon}, health {damage.HealthLeft}");
    }
  }

  static int Main(string[] arguments) {
    string address = arguments.Length > 0 ? arguments[0] : "127.0.0.1:50051";
    var result = new FrameResult();
    try {
      using (var client = new Client("{\"addresses\": [\"" + address + "\"]}"))
      using (Match match = client.Open("{\"match_id\": \"csharp\", \"ruleset_name\": \"minimal\"}")) {
        match.AddSpawn(new Spawn { ActorId = Shooter, Archetype = "dummy" });
        match.AddSpawn(new Spawn { ActorId = Target, Archetype = "dummy" });
        for (long nowUs = 0; nowUs <= ShotUs; nowUs += TickUs) {
          SubmitFrame(match, nowUs);
          if (!match.Wait(result, Patience)) throw new HindsightException(StatusCode.DeadlineExceeded, "no result");
          Print(result);
        }
      }
    } catch (HindsightException error) {
      Console.Error.WriteLine(error.Message);
      return 1;
    }
    return result.Damages.Count > 0 ? 0 : 1;
  }
}
