// Real matches: what the binding promises of memory, threads and errors.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Hindsight;

static class Misuse {
  const string Minimal = "{\"ruleset_name\": \"minimal\", \"seed\": 5}";
  static readonly TimeSpan Patience = TimeSpan.FromMinutes(1);
  static readonly Vec3 Ahead = new Vec3(1, 0, 0);

  static void Expect(bool holds, string what) {
    if (!holds) throw new InvalidOperationException("expected: " + what);
  }

  static T Thrown<T>(Action action) where T : Exception {
    try {
      action();
    } catch (T error) {
      return error;
    }
    throw new InvalidProgramException("expected a " + typeof(T).Name);
  }

  static FrameResult Tick(Match match, long timeUs) {
    var result = new FrameResult();
    match.Submit(timeUs);
    Expect(match.Wait(result, Patience), "a result");
    return result;
  }

  static Match OpenWithPair(Client client) {
    Match match = client.Open(Minimal);
    for (uint id = 1; id <= 2; ++id) {
      match.AddSpawn(new Spawn { ActorId = id, Archetype = "dummy" });
      match.AddPose(new ActorPose { ActorId = id, Position = new Vec3(10 * id, 0, 0) });
    }
    Tick(match, 0);
    return match;
  }

  static long AllocatedBy(Action action) {
    action();
    long before = GC.GetAllocatedBytesForCurrentThread();
    for (int i = 0; i < 1000; ++i) action();
    return GC.GetAllocatedBytesForCurrentThread() - before;
  }

  static void PosesAndQuietTicksAllocateNothing(Client client) {
    Expect(AllocatedBy(() => GC.KeepAlive(new byte[100])) >= 50000, "that the runtime counts allocations");
    using (Match match = OpenWithPair(client)) {
      var result = new FrameResult();
      long timeUs = 0;
      Expect(AllocatedBy(() => {
        match.AddPose(new ActorPose { ActorId = 1 });
        match.Submit(timeUs += 20000);
        match.Wait(result, Patience);
      }) == 0, "no garbage from a quiet tick");
      var pose = new ActorPose {
        ActorId = 1, Bones = new float[7 * 60], Hidden = new[] { "head" }, Scale = 2,
        Animation = new[] { new Layer { Clip = "run", Weight = 1 } },
      };
      Expect(AllocatedBy(() => match.AddPose(pose)) == 0, "no garbage from a pose");
    }
  }

  static void CosmeticsTravelAndACallbackCannotDoHarm(Client client) {
    using (Match match = OpenWithPair(client)) {
      match.Fire(new Command(1, 1), new Fire { Weapon = "rifle", Direction = Ahead });
      Expect(Tick(match, 20000).Damages.Single().HealthLeft == 30, "a headshot");
      Expect(match.ResultJson().Contains("\"health_left\":30") && match.ResultBytes().Length > 0, "the message");
      byte[] packet = match.PackCosmetics(2, 1).Single();
      Expect(Helpers.UnpackCosmeticsJson(packet, 1).Contains("\"actor_id\":2"), "an impact");
      Expect(match.PackCosmetics(3, 1, (point, actor) => point?.X > 100).Count == 0, "nothing from afar");
      Thrown<DivideByZeroException>(() => match.PackCosmetics(3, 1, delegate { throw new DivideByZeroException(); }));
      Thrown<InvalidOperationException>(
          () => match.PackCosmetics(3, 1, delegate { return match.Poll(new FrameResult()); }));
      Thrown<InvalidOperationException>(() => match.PackCosmetics(3, 1, delegate { match.Dispose(); return true; }));
      match.ThrowIfFailed();
    }
  }

  static void ErrorsAreExceptions(Client client) {
    Expect(Thrown<HindsightException>(() => client.Open("{\"sead\": 1}")).Message.Contains("sead"), "the field's name");
    using (Match missing = client.Open("{\"ruleset_name\": \"none\"}")) {
      Expect(Thrown<HindsightException>(() => missing.WaitReady(Patience)).Code == StatusCode.NotFound, "NotFound");
    }
    Match match = OpenWithPair(client);
    Thrown<ArgumentException>(() => match.AddPose(new ActorPose { Bones = new float[8] }));
    Thrown<ArgumentException>(() => match.Reload(new Command(), "rifle\0"));
    Thrown<ArgumentNullException>(() => match.AddMessage((byte[])null));
    Thrown<HindsightException>(() => Helpers.UnpackCosmetics(new byte[] { 9 }, 1));
    Expect(Tick(match, 20000).Verdicts.Count == 0, "that nothing was added");
    match.Dispose();
    match.Dispose();
    Thrown<ObjectDisposedException>(() => match.AddDeath(1));
  }

  static void ThreadsTakeTurns(Client client) {
    using (Match match = OpenWithPair(client)) {
      Parallel.For(0, 400, i => match.QueryOverlap(new Command((ulong)i, 0), new Vec3(10, 0, 1.62), 1));
      var answered = Tick(match, 20000).Verdicts.Where(verdict => verdict.Found.Length == 1);
      Expect(answered.Select(verdict => verdict.CommandId).Distinct().Count() == 400, "every answer");
    }
  }

  static void TheLogOutlivesItsClientAndACollection(string options) {
    var lines = new List<string>();
    Match match;
    using (var client = new Client(options, (severity, line) => lines.Add(severity + ": " + line))) {
      match = OpenWithPair(client);
      OpenWithPair(client);
    }
    GC.Collect();
    GC.WaitForPendingFinalizers();
    using (match) {
      match.Fire(new Command(1, 1) { ClientTimeUs = 99000000 }, new Fire { Weapon = "rifle", Direction = Ahead });
      Expect(Tick(match, 20000).Warnings.Single().Kind == WarningKind.ClientClock, "a warning");
      Expect(lines.Single().StartsWith("Warning: ", StringComparison.Ordinal), "a line in the log");
    }
  }

  static void TheRestAnswers(Client client) {
    client.SetToken("0123456789abcdef0123456789abcdef");
    using (Match match = OpenWithPair(client)) {
      match.WaitReady(Patience);
      Expect(match.ReadyJson().Contains("engine_version"), "a MatchReady");
      Expect(match.StatsJson().Contains("frames_submitted"), "a MatchStats");
      match.DealDamage(new Command(1, 2), 15);
      match.ExportActor(new Command(2, 2));
      match.AddSpawn(new Spawn { ActorId = 3, Saved = Tick(match, 20000).Verdicts[1].Saved });
      Expect(Tick(match, 40000).Changes.Single().Attributes.Any(value => value.Value == 85), "the saved health");
    }
    var pellets = new Vec3[3];
    Helpers.PredictPellets("{\"half_angle_degrees\": 5}", 5, new Command(1, 1), Ahead, pellets);
    Expect(pellets.All(pellet => pellet.X > Math.Cos(5 * Math.PI / 180) && pellet.X < 1), "pellets in the cone");
    Expect(Helpers.PackLevel("{}")[0] == 'H' && Client.Version.StartsWith("1.", StringComparison.Ordinal), "a level");
  }

  static void Main(string[] arguments) {
    if (arguments[0] == "every-field") {
      EveryField.Run(arguments[1]);
      return;
    }
    using (var client = new Client(arguments[1])) {
      PosesAndQuietTicksAllocateNothing(client);
      CosmeticsTravelAndACallbackCannotDoHarm(client);
      ErrorsAreExceptions(client);
      ThreadsTakeTurns(client);
      TheRestAnswers(client);
    }
    TheLogOutlivesItsClientAndACollection(arguments[1]);
    Console.WriteLine("passed");
  }
}
