package ports

import "sync"

// inParallel calls work for 0 to count-1, and gives each worker one stretch of them.
func inParallel(count, workers int, work func(i int)) {
	var group sync.WaitGroup
	workers = min(workers, count)
	for worker := range workers {
		group.Go(func() {
			for i := worker * count / workers; i < (worker+1)*count/workers; i++ {
				work(i)
			}
		})
	}
	group.Wait()
}
