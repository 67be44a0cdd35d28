package dse

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

// Expect is NewPlan with the time that the run will take, from a trial of a few seconds on designs drawn at random.
// It counts on no journal, on every evaluation that is allowed, and on screening to save none.
func Expect(ctx context.Context, study *spaces.Study, o Options) (Plan, error) {
	x, err := newExploration(study, Options{Workers: o.Workers}, eval.Options{})
	if err != nil {
		return Plan{}, err
	}
	start := time.Now()
	sample, err := x.draw(ctx)
	if err != nil {
		return Plan{}, err
	}
	p := x.plan
	seconds := 0.0
	decoding := time.Since(start).Seconds() / float64(len(sample))
	workers := float64(cmp.Or(o.Workers, runtime.GOMAXPROCS(0)))
	if p.estimates {
		estimate := func(ctx context.Context, c *eval.Candidate) (bool, error) {
			_, err := x.estimator.Outlook(ctx, c, false)
			return true, err
		}
		first, err := try(ctx, sample, estimate)
		again, againErr := try(ctx, sample[:first.tried], estimate) // now that their routes are walked
		if err := cmp.Or(err, againErr); err != nil {
			return Plan{}, err
		}
		_, total := p.surveySize()
		walks := min(networksBehind(sample), float64(total), mostNetworks)
		seconds = (float64(walks*first.seconds)+float64(float64(total)*again.seconds))/workers + float64(float64(total)*decoding)
		p.Rough = first.cut
	}
	var seed eval.Sampling // of the latest design that was simulated
	simulations, err := try(ctx, sample, func(ctx context.Context, c *eval.Candidate) (bool, error) {
		r, err := x.evaluator.Evaluate(ctx, c.Over(1))
		if r.Simulated {
			seed = r.Sampling
		}
		return r.Simulated || r.Status == model.OK, err
	})
	if err != nil {
		return Plan{}, err
	}
	count := p.SpaceSize * float64(simulations.counted) / float64(max(1, simulations.tried))
	count = min(count, cmp.Or(float64(p.Evaluations), count))
	runs := max(1, count)
	if seed.Repeated && study.Sample()[0].Simulation.Replicates == 0 { // the trial has timed the seeds that constraints need
		affordable := eval.RepeatWork / (runs * float64(max(1, seed.Work)))
		runs *= max(1, min(max(affordable, 2), eval.GrantedSeeds)/float64(max(1, seed.Seeds, seed.Needed)))
	}
	seconds += runs * simulations.seconds / min(workers, max(1, count))
	p.Seconds = seconds
	p.Rough = p.Rough || simulations.cut
	if limit := study.Search.Time.Seconds(); limit > 0 && p.Seconds > limit {
		p.Seconds = limit
	}
	return p, nil
}

func (x *exploration) draw(ctx context.Context) (sample []*eval.Candidate, err error) {
	const size = 2000
	_, err = search.Random(ctx, search.Problem{
		Genes: x.study.Genes(),
		Evaluate: func(_ context.Context, batch []search.Genome) ([]search.Score, error) {
			for _, genome := range batch {
				sample = append(sample, x.resolve(x.decode(genome)))
			}
			return make([]search.Score, len(batch)), nil
		},
	}, search.Options{Evaluations: size, Seed: 1})
	return sample, err
}

// networksBehind estimates how many a space has from how many its sample has only once or twice (Chao, 1984).
func networksBehind(sample []*eval.Candidate) float64 {
	counts := map[string]int{}
	times := map[int]float64{}
	for _, c := range sample {
		counts[networkOf(c)]++
	}
	for _, count := range counts {
		times[count]++
	}
	return float64(len(counts)) + times[1]*(times[1]-1)/(2*(times[2]+1))
}

// trial is the outcome of timing some work. seconds is that of one design that counts; with cut, none finished.
type trial struct {
	tried, counted int
	seconds        float64
	cut            bool
}

func try(ctx context.Context, sample []*eval.Candidate, work func(context.Context, *eval.Candidate) (counts bool, _ error)) (t trial, _ error) {
	const enough, most, longest = time.Second, 24, 4 * time.Second
	limited, cancel := context.WithTimeout(ctx, longest)
	defer cancel()
	start := time.Now()
	for ; t.tried < len(sample) && t.counted < most && (t.counted == 0 || time.Since(start) < enough); t.tried++ {
		counts, err := work(limited, sample[t.tried])
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			counts = true
			t.cut = t.counted == 0
		} else if err != nil {
			return t, err
		}
		if counts {
			t.counted++
		}
	}
	t.seconds = time.Since(start).Seconds() / float64(max(1, t.counted))
	return t, nil
}
